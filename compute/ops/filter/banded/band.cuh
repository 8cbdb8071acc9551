#pragma once

#include "compute/cuda/kernel/tensor_cores.cuh"

namespace warplight::ops::banded {

inline constexpr int kResults = 16;  // The rows of a band.
inline constexpr int kTerms = 32;    // The pixels that one step takes in.
inline constexpr int kDigits = 3;
inline constexpr int kLargestWeight = 127 << 16;

/// One row of weights, digit by digit from the lowest. The digits run from -128 to 127, so that the
/// products of two low ones cancel, and can be left out.
struct Band {
  static constexpr int kMostSteps = 13;

  unsigned words[kDigits][(kMostSteps * kTerms + kResults) / 4 + 1] = {};

  /// `term` counts the pixels that the first result's steps take in.
  void set(int term, int weight) {
    for (unsigned* row : words) {
      const auto digit = static_cast<std::int8_t>(weight);
      reinterpret_cast<std::int8_t*>(row)[kResults + term] = digit;
      weight = (weight - digit) / 256;
    }
  }

  /// A lane's part of the matrix for one step. Its two rows make results `first` and `second`.
  WARPLIGHT_PORTABLE cuda::Quad part(int digit, int step, int lane, int first, int second) const {
    cuda::Quad quad;
    WARPLIGHT_UNROLL
    for (int i = 0; i < 4; ++i) {
      const int byte =
          kResults + step * kTerms + i / 2 * 16 + lane % 4 * 4 - (i % 2 == 0 ? first : second);
      const unsigned* pair = words[digit] + byte / 4;
      quad.lanes[i] =
          static_cast<unsigned>((std::uint64_t{pair[1]} << 32 | pair[0]) >> byte % 4 * 8);
    }
    return quad;
  }
};

}  // namespace warplight::ops::banded
