#pragma once

#include <cstdint>

#include "compute/core/parallel/portable.hpp"

namespace warplight {

/// 64 well-mixed bits that depend only on `seed` and `index`.
WARPLIGHT_PORTABLE constexpr std::uint64_t hashed(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U + seed * 0xD1342543DE82EF95U;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31);
}

/// The same as a number from 0 up to 1.
WARPLIGHT_PORTABLE constexpr double hashed_fraction(std::uint64_t seed, std::uint64_t index) {
  return static_cast<double>(hashed(seed, index) >> 11) * 0x1p-53;
}

/// The same as a whole number from 0 up to `end`.
WARPLIGHT_PORTABLE constexpr int hashed_below(std::uint64_t seed, std::uint64_t index, int end) {
  return static_cast<int>((hashed(seed, index) >> 32) * end >> 32);
}

}  // namespace warplight
