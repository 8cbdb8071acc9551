#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/morphology/extremes/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

template <class T>
__global__ void subtract_background(Prominence job) {
  constexpr int kPerThread = 16 / sizeof(T);
  const int first = thread_x() * kPerThread;
  const int y = thread_y();
  if (first >= job.in.row_samples() || y >= job.in.height) return;
  const auto samples = load_pack<kPerThread>(job.in.row<T>(y) + first);
  auto results = load_pack<kPerThread>(job.out.row<T>(y) + first);
#pragma unroll
  for (int i = 0; i < kPerThread; ++i) {
    // Only two and four channels can end in alpha, and those keep their places in a pack.
    const bool is_alpha = (i & (job.in.channels - 1)) == job.colours;
    results[i] = is_alpha ? samples[i] : job.of(samples[i], results[i]);
  }
  store_pack(job.out.row<T>(y) + first, results);
}

}  // namespace

void launch_prominence(Queue& queue, const Prominence& job) {
  const int packs = divide_up(job.in.row_samples(), 16 / size_of(job.in.dtype));
  with_pixel_type(job.in.dtype, [&]<class T>(T) {
    launch(queue, {"subtract_background", {.bytes = 3 * job.in.bytes()}}, subtract_background<T>,
           grid_over(packs, job.in.height), job);
  });
}

}  // namespace warplight::ops
