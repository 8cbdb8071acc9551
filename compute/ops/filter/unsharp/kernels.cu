#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/filter/gaussian/line.cuh"
#include "compute/ops/filter/gaussian/strip.cuh"
#include "compute/ops/filter/unsharp/kernels.hpp"

namespace warplight::ops {
namespace {

// The blur never reaches memory, so it is not rounded. The original is still in the cache.
template <class T>
struct AddDetail {
  ConstView in;
  Sharpening sharpening;

  __device__ T operator()(float sum, int sample, int y) const {
    constexpr float kSumScale = std::is_integral_v<T> ? 0x1p23F : 1;
    const T original = __ldg(in.row<T>(y) + sample);
    // Only two and four channels can end in alpha, so a mask finds it.
    if ((sample & (in.channels - 1)) == sharpening.colours) return original;
    return to_pixel<T>(sharpening.of<float>(original, sum * kSumScale));
  }
};

}  // namespace

void launch_unsharp(cuda::Queue& queue, const Blur& blur, const Sharpening& sharpening) {
  with_pixel_type(blur.in.dtype, [&]<class T>(T) {
    // Without a threshold the original is needed only as one more tap, and the fastest blur will
    // do.
    if constexpr (std::is_integral_v<T>) {
      if (sharpening.threshold == 0 && blur.weights.radius <= strip::kMostRadius) {
        return with_channel_count(blur.in.channels, [&](auto channels) {
          strip::launch_fitting<T, decltype(channels)::value, true, 0, 3, 6, 9, 12, 16, 24,
                                strip::kMostRadius>(queue, blur, sharpening.amount,
                                                    sharpening.colours);
        });
      }
    }
    separable::launch_gaussian<T>(queue, {"unsharp_tuned", "unsharp_and_transpose"}, blur,
                                  AddDetail<T>{blur.in, sharpening});
  });
}

}  // namespace warplight::ops

WARPLIGHT_GRID(warplight::ops::SharpenInF64);
