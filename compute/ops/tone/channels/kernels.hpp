#pragma once

#include <optional>

#include "compute/ops/tone/pointwise/sample.hpp"
#include "compute/ops/tone/threshold/kernels.hpp"

namespace warplight::ops::tone {

/// One channel as a weighted sum of several, in the same type.
struct Mix {
  Operand in;
  View out;
  float weights[4];  ///< A channel with none is not read, so a NaN there does not spread.
  bool over_black;   ///< Multiplies the sum by alpha.
};

/// With a `cut`, `mix.out` is a u8 mask of the sums, which are first rounded as if they were
/// stored.
void launch_mix(cuda::Queue& queue, const Mix& mix, const std::optional<Cut>& cut);

}  // namespace warplight::ops::tone
