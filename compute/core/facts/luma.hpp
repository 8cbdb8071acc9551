#pragma once

#include "compute/core/parallel/portable.hpp"

namespace warplight {

// How bright red, green and blue look, by BT.709.
inline constexpr float kRedLuma = 0.2126F;
inline constexpr float kGreenLuma = 0.7152F;
inline constexpr float kBlueLuma = 0.0722F;

template <class Real>
WARPLIGHT_PORTABLE Real luma_of(Real red, Real green, Real blue) {
  return static_cast<Real>(kRedLuma) * red + static_cast<Real>(kGreenLuma) * green +
         static_cast<Real>(kBlueLuma) * blue;
}

}  // namespace warplight
