#include "compute/ops/morphology/extremes/extreme.cuh"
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

template <class T>
struct Subtract {
  Prominence job;

  __device__ T operator()(float extreme, int sample, int y) const {
    const T original = __ldg(job.in.row<T>(y) + sample);
    if ((sample & (job.in.channels - 1)) == job.colours) return original;
    return job.of(original, separable::AsLoaded<T>{}(extreme, sample, y));
  }
};

template <bool Greatest>
using Line = separable::WindowLine<separable::InHalves<separable::Extreme<Greatest>>>;

template <class T, bool Greatest>
void launch_together(Queue& queue, const WindowJob& last, const Prominence& job) {
  separable::launch_tiles<T>(queue, {"subtract_extreme", ""}, last, Line<Greatest>(last),
                             Subtract<T>{job}, Line<Greatest>::kSampleFlops);
}

}  // namespace

void launch_prominence(Queue& queue, const WindowJob& last, const Prominence& job) {
  with_pixel_type(job.in.dtype, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      if (!is_wide_window(last) && separable::fits_a_tile<Line<true>>(last))
        return (job.is_dark ? launch_together<T, false> : launch_together<T, true>)(queue, last,
                                                                                    job);
    }
    (job.is_dark ? launch_erode : launch_dilate)(queue, last);
    const int packs = divide_up(job.in.row_samples(), 16 / size_of(job.in.dtype));
    launch(queue, {"subtract_background", Cost{3 * job.in.bytes()}}, subtract_background<T>,
           grid_over(packs, job.in.height), job);
  });
}

}  // namespace warplight::ops
