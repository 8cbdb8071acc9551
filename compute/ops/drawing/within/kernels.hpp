#pragma once

#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/measure/mask.hpp"

namespace warplight::ops {

/// An image as one of another type and as many channels.
struct Layer {
  ConstView image;  ///< With no channels for `constant`.
  int colours;
  double scale;
  double constant;  ///< Also its alpha, if it has none.

  WARPLIGHT_PORTABLE double at(int x, int y, int channel, bool is_alpha) const {
    if (image.channels == 0 || (is_alpha && colours == image.channels)) return constant;
    return scale * image.at(x, y, is_alpha ? colours : lesser(channel, colours - 1));
  }
};

struct MixLayers {
  Layer inside;
  Layer outside;
  ConstView mask;
  double softness;  ///< What makes the mask's numbers shares, or 0 if it is only in or out.
  bool inverts;
  int colours;
  View out;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const double number = mask.at(x, y);
    double share = !is_object(number) ? 0
                   : softness > 0     ? clamp_to(number * softness, 0.0, 1.0)
                                      : 1;
    if (inverts) share = 1 - share;
    for (int c = 0; c < out.channels; ++c) {
      // A side that has no share may hold anything.
      const double ours = share > 0 ? share * inside.at(x, y, c, c == colours) : 0;
      const double theirs = share < 1 ? (1 - share) * outside.at(x, y, c, c == colours) : 0;
      out.set(x, y, c, ours + theirs);
    }
  }
};

}  // namespace warplight::ops
