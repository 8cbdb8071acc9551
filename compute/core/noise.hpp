#pragma once

#include "compute/core/value.hpp"

namespace warplight {

/// 64 well-mixed bits that depend only on `seed` and `index`.
constexpr std::uint64_t hashed(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U + seed * 0xD1342543DE82EF95U;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31);
}

/// The same as a number from 0 up to 1.
constexpr double hashed_fraction(std::uint64_t seed, std::uint64_t index) {
  return static_cast<double>(hashed(seed, index) >> 11) * 0x1p-53;
}

/// Uniform noise on the host, for checks and benchmarks: an image over its full scale, or a
/// matrix from -1 to 1.
Value noise_of(const Shape& shape, std::uint64_t seed, Metadata metadata = {});

}  // namespace warplight
