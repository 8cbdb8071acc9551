#pragma once

// The bits of a small integer, read as a float, are that integer times 2^-149, and the GPU
// multiplies such denormals at full speed. So integers need no conversion: the weights of the first
// pass make up most of the factor, and storing the result the rest.

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/common/pixel.hpp"

namespace warplight::ops::sampling {

template <class T>
inline constexpr float kFirstGain = std::is_integral_v<T> ? 0x1p120F : 1;
template <class T>
inline constexpr float kLastGain = std::is_integral_v<T> ? 0x1p29F : 1;

/// A pixel as it is loaded. Taking it apart at once would mean waiting for it.
template <class T, int Count>
class LoadedPixel {
 public:
  __device__ __forceinline__ void load(const T* samples) {
    if constexpr (sizeof(T) == 4) {
      const Pixel<Count> pixel = read_pixel<Count>(samples);
#pragma unroll
      for (int c = 0; c < Count; ++c) words_[c] = __float_as_uint(pixel.at[c]);
    } else if constexpr (kPerWord == 4) {
      words_[0] = __ldg(reinterpret_cast<const unsigned*>(samples));
    } else if constexpr (kPerWord == 2) {
      const uint2 pairs = __ldg(reinterpret_cast<const uint2*>(samples));
      words_[0] = pairs.x;
      words_[1] = pairs.y;
    } else {
#pragma unroll
      for (int c = 0; c < Count; ++c) words_[c] = __ldg(samples + c);
    }
  }

  __device__ __forceinline__ Pixel<Count> unconverted() const {
    Pixel<Count> pixel;
#pragma unroll
    for (int c = 0; c < Count; ++c) {
      const unsigned word = words_[c / kPerWord];
      pixel.at[c] = __uint_as_float(kPerWord == 1   ? word
                                    : kPerWord == 4 ? __byte_perm(word, 0, 0x4440 + c)
                                    : c % 2 == 0    ? word & 0xFFFF
                                                    : word >> 16);
    }
    return pixel;
  }

 private:
  static constexpr int kPerWord = Count == 4 ? 4 / sizeof(T) : 1;

  unsigned words_[Count / kPerWord];
};

template <int Count, class T>
__device__ __forceinline__ Pixel<Count> read_unconverted(const T* samples) {
  LoadedPixel<T, Count> pixel;
  pixel.load(samples);
  return pixel.unconverted();
}

/// The sum along a row of `Taps` pixels from `x`, whose weights have kFirstGain. Pixels that
/// straddle words are cut out of aligned ones, which takes a third of the loads that their bytes
/// would.
template <int Channels, int Taps, class T>
__device__ __forceinline__ Pixel<Channels> sum_along(const T* row, int x,
                                                     const float (&weights)[Taps]) {
  Pixel<Channels> sum = {};
  if constexpr (sizeof(T) == 1 && Channels < 4 && Channels * Taps > 2) {
    constexpr int kWords = divide_up(Channels * Taps, 4);
    const unsigned offset = x * Channels & 3;
    const auto* aligned = reinterpret_cast<const unsigned*>(row + (x * Channels & ~3));
    unsigned words[kWords + 1];
#pragma unroll
    for (int i = 0; i < kWords; ++i) words[i] = __ldg(aligned + i);
    words[kWords] = offset + Channels * Taps > 4 * kWords ? __ldg(aligned + kWords) : 0;
#pragma unroll
    for (int i = 0; i < Channels * Taps; ++i) {
      const unsigned word = __funnelshift_r(words[i / 4], words[i / 4 + 1], 8 * offset);
      sum.at[i % Channels] +=
          weights[i / Channels] * __uint_as_float(__byte_perm(word, 0, 0x4440 + i % 4));
    }
  } else {
#pragma unroll
    for (int i = 0; i < Taps; ++i) {
      const Pixel<Channels> pixel = read_unconverted<Channels>(row + x * Channels + i * Channels);
      // A NaN that has no weight must not spread.
      if (std::is_integral_v<T> || weights[i] != 0) sum.add(weights[i], pixel);
    }
  }
  return sum;
}

/// The sample to store for a sum that still lacks kLastGain.
template <class T>
__device__ __forceinline__ T stored_sample(float sum) {
  if constexpr (std::is_integral_v<T>) {
    // Saturating is free as part of a multiplication, and adding 2^23 rounds.
    constexpr float kWhite = full_scale(kDTypeOf<T>);
    const float share = __saturatef(sum * (kLastGain<T> / kWhite));
    return static_cast<T>(__float_as_uint(fmaf(share, kWhite, 0x1p23F)));
  } else {
    return sum;
  }
}

template <class T, int Channels>
__device__ __forceinline__ void store_sums(const View& image, int x, int y,
                                           const Pixel<Channels>& sums) {
  StoredPixel<T, Channels> stored;
#pragma unroll
  for (int c = 0; c < Channels; ++c) stored.at[c] = stored_sample<T>(sums.at[c]);
  image.row<StoredPixel<T, Channels>>(y)[x] = stored;
}

}  // namespace warplight::ops::sampling
