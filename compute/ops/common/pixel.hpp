#pragma once

// Whole pixels as floats, in stored values, for the CPU and the GPU alike.

#include "compute/core/value/view.hpp"

namespace warplight::ops {

template <int Channels>
struct Pixel {
  float at[Channels];

  WARPLIGHT_PORTABLE void add(float weight, const Pixel& other) {
    WARPLIGHT_UNROLL
    for (int c = 0; c < Channels; ++c) at[c] += weight * other.at[c];
  }
};

/// Neighbouring samples that a GPU moves in one instruction, unless there are three.
template <class T, int Count>
struct alignas(Count == 3 ? sizeof(T) : Count * sizeof(T)) StoredPixel {
  T at[Count];
};

template <int Count, class T>
WARPLIGHT_PORTABLE Pixel<Count> read_pixel(const T* samples) {
  Pixel<Count> pixel;
#ifdef __CUDA_ARCH__
  // The GPU converts integers at an eighth of the rate at which it adds. So each byte is put
  // under the exponent of 2^23 instead, where the mantissa counts in ones.
  if constexpr (sizeof(T) == 1 && Count == 4) {
    const unsigned bytes = *reinterpret_cast<const unsigned*>(samples);
    WARPLIGHT_UNROLL
    for (int c = 0; c < Count; ++c) {
      pixel.at[c] = __uint_as_float(__byte_perm(bytes, 0x4B000000U, 0x7440 + c)) - 0x1p23F;
    }
  } else {
    const auto stored = *reinterpret_cast<const StoredPixel<T, Count>*>(samples);
    WARPLIGHT_UNROLL
    for (int c = 0; c < Count; ++c) {
      if constexpr (std::is_integral_v<T>) {
        pixel.at[c] = __uint_as_float(0x4B000000U | stored.at[c]) - 0x1p23F;
      } else {
        pixel.at[c] = stored.at[c];
      }
    }
  }
#else
  for (int c = 0; c < Count; ++c) pixel.at[c] = samples[c];
#endif
  return pixel;
}

template <class T, int Channels>
WARPLIGHT_PORTABLE void write_pixel(const View& image, int x, int y, const Pixel<Channels>& pixel) {
  StoredPixel<T, Channels> stored;
  WARPLIGHT_UNROLL
  for (int c = 0; c < Channels; ++c) stored.at[c] = to_pixel<T>(pixel.at[c]);
  image.row<StoredPixel<T, Channels>>(y)[x] = stored;
}

/// The same where the type is known only at run time.
template <int Channels>
WARPLIGHT_PORTABLE void write_any_pixel(const View& image, int x, int y,
                                        const Pixel<Channels>& pixel) {
  if (image.dtype == DType::u8) return write_pixel<std::uint8_t>(image, x, y, pixel);
  if (image.dtype == DType::u16) return write_pixel<std::uint16_t>(image, x, y, pixel);
  write_pixel<float>(image, x, y, pixel);
}

}  // namespace warplight::ops
