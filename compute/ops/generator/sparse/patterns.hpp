#pragma once

#include "compute/core/value/noise.hpp"
#include "compute/ops/sparse/assembly/candidates.hpp"

namespace warplight::ops {

/// The negative Laplacian on a grid of `side` points along each dimension, with zeros around it.
/// A row's candidates are its neighbours on the low side, itself, and those on the high side.
struct PoissonStencil {
  int side;
  int dimensions;

  WARPLIGHT_PORTABLE int width() const { return 2 * dimensions + 1; }
  WARPLIGHT_PORTABLE std::int64_t first_in(int row) const { return std::int64_t{row} * width(); }
  std::int64_t rows() const { return std::int64_t{side} * side * (dimensions == 3 ? side : 1); }

  WARPLIGHT_PORTABLE Candidate at(std::int64_t number) const {
    const auto row = static_cast<int>(number / width());
    const int neighbour = static_cast<int>(number % width()) - dimensions;
    if (neighbour == 0) return {row, {2.0 * dimensions, 0}};
    const int axis = neighbour < 0 ? -neighbour : neighbour;
    const int apart = axis == 1 ? 1 : axis == 2 ? side : side * side;
    if (row / apart % side == (neighbour < 0 ? 0 : side - 1)) return {};
    return {neighbour < 0 ? row - apart : row + apart, {-1, 0}};
  }
};

/// A square matrix of ones, in which the length of row r falls as r to the power -3/4. A row is
/// cut into as many parts as it has candidates, and each lies somewhere in its own.
struct PowerLawRows {
  int side;
  std::int64_t candidates;
  std::uint64_t seed;

  std::int64_t rows() const { return side; }

  // Square roots are rounded alike everywhere, which pow is not.
  WARPLIGHT_PORTABLE std::int64_t first_in(int row) const {
    const double share = std::sqrt(std::sqrt(static_cast<double>(row) / side));
    return static_cast<std::int64_t>(share * static_cast<double>(candidates));
  }

  WARPLIGHT_PORTABLE Candidate at(std::int64_t number) const {
    const double share = static_cast<double>(number) / static_cast<double>(candidates);
    int row = lesser(static_cast<int>(share * share * share * share * side), side - 1);
    while (first_in(row) > number) --row;
    while (first_in(row + 1) <= number) ++row;
    const std::int64_t part = number - first_in(row);
    const std::int64_t parts = first_in(row + 1) - first_in(row);
    const std::int64_t left = part * side / parts;
    const std::int64_t width = (part + 1) * side / parts - left;
    if (width == 0) return {};
    return {static_cast<int>(left + hashed(seed, number) % width), {1, 0}};
  }
};

/// A pattern's f64 matrix, on the host.
Value matrix_from(const PoissonStencil& pattern);
Value matrix_from(const PowerLawRows& pattern);

}  // namespace warplight::ops
