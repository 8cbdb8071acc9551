#pragma once

#include "compute/core/parallel/hash.hpp"
#include "compute/core/value/value.hpp"

namespace warplight {

/// Uniform noise on the host, for checks and benchmarks: an image over its full scale, or a
/// matrix from -1 to 1.
Value noise_of(const Shape& shape, std::uint64_t seed, Facts facts = {});

}  // namespace warplight
