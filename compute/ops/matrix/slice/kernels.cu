#include "compute/cuda/kernel/tensor_map.hpp"
#include "compute/ops/matrix/slice/kernels.hpp"
#include "compute/ops/sparse/assembly/assemble.cuh"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kRowsPerThread = 4;

template <class T>
__global__ void copy_window(ConstView in, View out) {
  const int x = thread_x();
  const int top = thread_y() * kRowsPerThread;
  if (x >= out.width) return;
  T elements[kRowsPerThread] = {};
#pragma unroll
  for (int i = 0; i < kRowsPerThread; ++i) {
    if (top + i < out.height) elements[i] = in.row<T>(top + i)[x];
  }
#pragma unroll
  for (int i = 0; i < kRowsPerThread; ++i) {
    if (top + i < out.height) out.row<T>(top + i)[x] = elements[i];
  }
}

}  // namespace

void launch_copy_window(Queue& queue, const ConstView& in, const View& out) {
  with_number_type(in.dtype, [&]<class T>(T) {
    launch(queue, {"copy_window", Cost{2 * out.bytes()}}, copy_window<T>,
           grid_over(out.width, divide_up(out.height, kRowsPerThread), 128, 2), in, out);
  });
}

ConstView with_aligned_rows(Queue& queue, const ConstView& matrix) {
  if (suits_tensor_map(matrix)) return matrix;
  // On whole lines of the cache, or each read of one line's worth would touch two.
  View copy = queue.scratch_image(matrix.dtype, round_up(matrix.width, 128 / size_of(matrix.dtype)),
                                  matrix.height, 1);
  copy.width = matrix.width;
  launch_copy_window(queue, matrix, copy);
  return copy;
}

WARPLIGHT_ASSEMBLY(WindowEntries);

}  // namespace warplight::ops
