#pragma once

// Moves pixels of any type and channel count between an image and floats. The choice is made at
// run time, once for several pixels and alike in every thread, so it costs next to nothing and each
// kernel is compiled once, not twelve times.

#include "compute/ops/common/pixel.hpp"

namespace warplight::ops::tone {

/// How a row is shared out: each item is `count` pixels that lie `pitch` apart.
struct Sharing {
  int count;
  int pitch;

  constexpr int items_in(int width) const { return divide_up(width, count * pitch) * pitch; }
};

/// In registers, and a warp apart, so that each access is coalesced.
inline constexpr Sharing kGpuSharing = {4, 32};
/// In the first-level cache, and side by side, so that each loop vectorises.
inline constexpr Sharing kCpuSharing = {512, 1};

/// One item's pixels in stored values, a channel at a time.
struct Pixels {
#ifdef __CUDA_ARCH__
  static constexpr int kMost = kGpuSharing.count;
  static constexpr int kPitch = kGpuSharing.pitch;
  // Constants keep the array in registers. So pixels past the end of the row repeat its last, and
  // the last channel is repeated in the places after it.
  static constexpr int count = kMost;
  static constexpr int places = 4;
#else
  static constexpr int kMost = kCpuSharing.count;
  static constexpr int kPitch = kCpuSharing.pitch;
  int count;
  int places;  ///< The last of them holds alpha, if there is any.
#endif
  alignas(32) float at[4][kMost];

  WARPLIGHT_PORTABLE static int first_column(int item) {
    return item / kPitch * kPitch * kMost + item % kPitch;
  }
};

#ifdef __CUDA_ARCH__

template <class Work>
__device__ __forceinline__ void with_format(const ConstView& image, const Work& work) {
  const auto with_channels = [&](auto type) {
    if (image.channels == 1) return work(type, std::integral_constant<int, 1>{});
    if (image.channels == 2) return work(type, std::integral_constant<int, 2>{});
    if (image.channels == 3) return work(type, std::integral_constant<int, 3>{});
    work(type, std::integral_constant<int, 4>{});
  };
  if (image.dtype == DType::u8) return with_channels(std::uint8_t{});
  if (image.dtype == DType::u16) return with_channels(std::uint16_t{});
  with_channels(float{});
}

__device__ __forceinline__ void load_pixels(const ConstView& image, int x, int y, Pixels& pixels) {
  with_format(image, [&](auto type, auto channels) {
    constexpr int kChannels = decltype(channels)::value;
    const auto* row = image.row<decltype(type)>(y);
#pragma unroll
    for (int p = 0; p < Pixels::kMost; ++p) {
      const int column = lesser(x + p * Pixels::kPitch, image.width - 1);
      const Pixel<kChannels> pixel = read_pixel<kChannels>(row + column * kChannels);
#pragma unroll
      for (int c = 0; c < 4; ++c) pixels.at[c][p] = pixel.at[lesser(c, kChannels - 1)];
    }
  });
}

__device__ __forceinline__ void store_pixels(const View& image, int x, int y,
                                             const Pixels& pixels) {
  with_format(image, [&](auto type, auto channels) {
    constexpr int kChannels = decltype(channels)::value;
#pragma unroll
    for (int p = 0; p < Pixels::kMost; ++p) {
      Pixel<kChannels> pixel;
#pragma unroll
      for (int c = 0; c < kChannels; ++c) pixel.at[c] = pixels.at[c][p];
      const int column = x + p * Pixels::kPitch;
      if (column < image.width) write_pixel<decltype(type)>(image, column, y, pixel);
    }
  });
}

#else

void load_pixels(const ConstView& image, int x, int y, Pixels& pixels);
void store_pixels(const View& image, int x, int y, const Pixels& pixels);

#endif

}  // namespace warplight::ops::tone
