#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/hardware/horner/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kEach = 8;
constexpr int kThreads = 256;

// A thread's numbers lie a block apart, so each of a warp's loads reads neighbours.
template <class T>
__global__ void horner_chains(const T* in, T* out, std::int64_t count, int degree) {
  const std::int64_t first = std::int64_t{blockIdx.x} * kEach * kThreads + threadIdx.x;
  T x[kEach];
  T sum[kEach];
#pragma unroll
  for (int i = 0; i < kEach; ++i)
    x[i] = first + i * kThreads < count ? in[first + i * kThreads] : 0;
  sum_powers(x, sum, degree);
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    if (first + i * kThreads < count) out[first + i * kThreads] = sum[i];
  }
}

Grid grid_for(std::int64_t count) {
  return grid_along(divide_up<std::int64_t>(count, kEach), kThreads);
}

}  // namespace

void launch_horner(Queue& queue, const ConstView& in, const View& out, int degree) {
  const Label label{"horner_chains"};
  in_bands(queue, label, in.height, (degree + 1.0) * in.width, [&](int first, int rows) {
    const std::int64_t count = std::int64_t{rows} * in.width;
    with_real_type(in.dtype, [&]<class T>(T) {
      launch(queue, label, horner_chains<T>, grid_for(count), in.row<T>(first), out.row<T>(first),
             count, degree);
    });
  });
}

void launch_horner_in_place(CUstream_st* stream, float* numbers, std::int64_t count, int degree) {
  horner_chains<<<grid_for(count).blocks, kThreads, 0, stream>>>(numbers, numbers, count, degree);
}

}  // namespace warplight::ops
