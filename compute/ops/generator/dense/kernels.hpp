#pragma once

#include "compute/core/noise.hpp"
#include "compute/cuda/queue.hpp"

namespace warplight::ops {

/// A square matrix whose every element follows from its position.
struct MatrixFormula {
  enum class Name : std::uint8_t { identity, hilbert, spd };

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
};

void launch_formula(cuda::Queue& queue, const MatrixFormula& formula, const View& out);

}  // namespace warplight::ops
