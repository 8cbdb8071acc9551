#pragma once

#include "compute/ops/tone/pointwise/sample.hpp"

namespace warplight::ops::tone {

/// One channel as a weighted sum of several, in the same type.
struct Mix {
  Operand in;
  View out;
  float weights[4];  ///< A channel with none is not read, so a NaN there does not spread.
  bool over_black;   ///< Multiplies the sum by alpha.
};

void launch_mix(cuda::Queue& queue, const Mix& mix);

}  // namespace warplight::ops::tone
