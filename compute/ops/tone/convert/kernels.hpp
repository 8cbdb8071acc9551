#pragma once

#include "compute/core/facts/colour_lookup.hpp"
#include "compute/ops/tone/curves/functions.hpp"

namespace warplight::ops::tone {

/// Takes a picture from the colours of its profile to those of sRGB, in any type. It keeps alpha.
struct LeaveProfile {
  Operand in;
  View out;
  ColourLookup lookup;
  bool encodes;  ///< For a screen; otherwise the result is linear light.

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const int colours = in.colours();
    const float white = full_scale(out.dtype);
    const float alpha = in.has_alpha() ? in.image.at<float>(x, y, colours) * in.unit() : 1;
    const float coverage = in.alpha == Alpha::premultiplied ? coverage_of(alpha) : 1;
    float rgb[3];
    for (int c = 0; c < 3; ++c) {
      rgb[c] = in.image.at<float>(x, y, lesser(c, colours - 1)) * in.unit() / coverage;
    }
    lookup.apply(rgb);
    for (int c = 0; c < 3; ++c) {
      if (c < colours)
        out.set(x, y, c, (encodes ? encode_srgb(rgb[c]) : rgb[c]) * coverage * white);
    }
    if (in.has_alpha()) out.set(x, y, colours, alpha * white);
  }
};

}  // namespace warplight::ops::tone
