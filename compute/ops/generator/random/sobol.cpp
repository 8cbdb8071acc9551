#include <bit>
#include <memory>

#include "compute/ops/generator/random/engines.hpp"

namespace warplight::ops {
namespace {

// Polynomials over GF(2) are bit masks.
int degree_of(std::uint32_t polynomial) { return static_cast<int>(std::bit_width(polynomial)) - 1; }

/// Whether the powers of x go through every non-zero remainder before they return to 1.
bool is_primitive(std::uint32_t polynomial) {
  const std::uint32_t top = std::bit_floor(polynomial);
  if (top > 2 && std::popcount(polynomial) % 2 == 0) return false;  // x + 1 divides it.
  std::uint32_t period = 0;
  std::uint32_t power = 1;
  do {
    power <<= 1;
    if ((power & top) != 0) power ^= polynomial;
    ++period;
  } while (power != 1);
  return period == top - 1;
}

// Any odd starting numbers give a Sobol sequence. These are fixed pseudo-random ones, as Jäckel
// proposes, and not the searched ones of Joe and Kuo.
void set_dimension(SobolDirections& directions, int dimension, std::uint32_t polynomial) {
  const int degree = degree_of(polynomial);
  for (int bit = 0; bit < 32; ++bit) {
    std::uint32_t& direction = directions.at[bit][dimension];
    if (bit < degree) {
      direction = (philox(dimension, bit).words[0] | 1) << (31 - bit);
      continue;
    }
    direction = directions.at[bit - degree][dimension] >> degree;
    for (int back = 1; back <= degree; ++back) {
      direction ^= (polynomial >> (degree - back) & 1) * directions.at[bit - back][dimension];
    }
  }
}

}  // namespace

const SobolDirections& sobol_directions() {
  static const auto all = [] {
    auto directions = std::make_unique<SobolDirections>();
    for (int bit = 0; bit < 32; ++bit) directions->at[bit][0] = 1U << (31 - bit);
    std::uint32_t polynomial = 1;
    for (int dimension = 1; dimension < SobolDirections::kDimensions; ++dimension) {
      do polynomial += 2;
      while (!is_primitive(polynomial));
      set_dimension(*directions, dimension, polynomial);
    }
    return directions;
  }();
  return *all;
}

}  // namespace warplight::ops
