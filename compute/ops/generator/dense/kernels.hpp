#pragma once

#include "compute/core/value/noise.hpp"
#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

/// A square matrix whose every element follows from its position.
struct MatrixFormula {
  enum class Name : std::uint8_t { identity, hilbert, spd };

  static constexpr GridThreads kThreads = {.across = 128, .down = 2};

  View out;
  Name name;
  int side;
  std::uint64_t seed;

  WARPLIGHT_PORTABLE double at(int row, int column) const {
    if (name == Name::identity) return row == column ? 1 : 0;
    if (name == Name::hilbert) return 1 / (1.0 + row + column);
    // A diagonal that outweighs the rest of its row makes a symmetric matrix positive definite.
    if (row == column) return side;
    const std::uint64_t pair = std::uint64_t{1} * lesser(row, column) * side + greater(row, column);
    return 2 * hashed_fraction(seed, pair) - 1;
  }

  WARPLIGHT_PORTABLE void operator()(int x, int y) const { out.set(x, y, 0, at(y, x)); }
};

}  // namespace warplight::ops
