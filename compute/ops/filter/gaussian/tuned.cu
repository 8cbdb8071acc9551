#include "compute/ops/filter/gaussian/line.cuh"
#include "compute/ops/filter/gaussian/strip.cuh"

namespace warplight::ops {

void launch_blur_tuned(cuda::Queue& queue, const Blur& blur) {
  with_pixel_type(blur.in.dtype, [&]<class T>(T) {
    // Past this, the column sums do not fit in registers.
    if (blur.weights.radius > strip::kMostRadius) {
      return separable::launch_gaussian<T>(queue, {"blur_tiles", "blur_and_transpose"}, blur,
                                           separable::Narrow<T>{});
    }
    with_channel_count(blur.in.channels, [&](auto channels) {
      // Floats pay for each spare tap with a choice, which shows where the taps are few.
      if constexpr (std::is_floating_point_v<T>) {
        strip::launch_fitting<T, decltype(channels)::value, false, 0, 1, 2, 3, 4, 5, 6, 9, 12, 16,
                              20, 24, strip::kMostRadius>(queue, blur);
      } else {
        strip::launch_fitting<T, decltype(channels)::value, false, 0, 3, 6, 9, 12, 16, 20, 24,
                              strip::kMostRadius>(queue, blur);
      }
    });
  });
}

}  // namespace warplight::ops
