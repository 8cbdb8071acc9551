#pragma once

// Moves pixels of any type and channel count between an image and registers. The choice is made
// at run time, once for several pixels and alike in every thread, so it costs next to nothing and
// each kernel is compiled once, not twelve times.

#include "compute/cuda/launch.cuh"
#include "compute/ops/common/pixel.hpp"

namespace warplight::ops::tone {

inline constexpr int kPixelsPerThread = 4;
inline constexpr int kRowThreads = 128;

/// A thread's pixels in stored values. They lie a warp apart, so that each access is coalesced.
struct Pixels {
  float at[kPixelsPerThread][4];
};

inline cuda::Grid pixel_grid(const ConstView& image) {
  return cuda::grid_over(
      divide_up(image.width, kPixelsPerThread * cuda::kWarpSize) * cuda::kWarpSize, image.height,
      kRowThreads, 2);
}

/// The column of this thread's first pixel in a pixel_grid.
__device__ __forceinline__ int first_column() {
  const int lane = static_cast<int>(threadIdx.x) % cuda::kWarpSize;
  return (cuda::thread_x() - lane) * kPixelsPerThread + lane;
}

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

/// The last channel is repeated in the places after it. So place 3 holds alpha, if there is any.
/// Pixels past the end of the row repeat its last.
__device__ __forceinline__ Pixels load_pixels(const ConstView& image, int x, int y) {
  Pixels pixels;
  with_format(image, [&](auto type, auto channels) {
    constexpr int kChannels = decltype(channels)::value;
    const auto* row = image.row<decltype(type)>(y);
#pragma unroll
    for (int p = 0; p < kPixelsPerThread; ++p) {
      const int column = lesser(x + p * cuda::kWarpSize, image.width - 1);
      const Pixel<kChannels> pixel = read_pixel<kChannels>(row + column * kChannels);
#pragma unroll
      for (int c = 0; c < 4; ++c) pixels.at[p][c] = pixel.at[lesser(c, kChannels - 1)];
    }
  });
  return pixels;
}

__device__ __forceinline__ void store_pixels(const View& image, int x, int y,
                                             const Pixels& pixels) {
  with_format(image, [&](auto type, auto channels) {
    constexpr int kChannels = decltype(channels)::value;
#pragma unroll
    for (int p = 0; p < kPixelsPerThread; ++p) {
      Pixel<kChannels> pixel;
#pragma unroll
      for (int c = 0; c < kChannels; ++c) pixel.at[c] = pixels.at[p][c];
      const int column = x + p * cuda::kWarpSize;
      if (column < image.width) write_pixel<decltype(type)>(image, column, y, pixel);
    }
  });
}

}  // namespace warplight::ops::tone
