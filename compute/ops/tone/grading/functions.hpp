#pragma once

#include "compute/core/facts/luma.hpp"
#include "compute/ops/tone/curves/functions.hpp"

namespace warplight::ops::tone {

/// Cubic pieces between knots, and level beyond the first and the last.
struct Knots {
  static constexpr int kMost = 12;

  struct Knot {
    float x;
    float y;
    float slope;
  };

  int count = 0;
  Knot at[kMost] = {};

  WARPLIGHT_PORTABLE float operator()(float value) const {
    // Choosing by a loop of fixed length keeps a GPU's knots out of its local memory.
    Knot left = at[0];
    Knot right = at[1];
    WARPLIGHT_UNROLL
    for (int i = 1; i + 1 < kMost; ++i) {
      if (i + 1 >= count || value < at[i].x) break;
      left = at[i];
      right = at[i + 1];
    }
    const float width = right.x - left.x;
    const float t = clamp_to((value - left.x) / width, 0.0F, 1.0F);
    const float rise = right.y - left.y;
    const float bend = (1 - t) * (left.slope * width - rise) - t * (right.slope * width - rise);
    return left.y + t * (rise + (1 - t) * bend);
  }
};

template <bool OfOneChannel>
struct Spline : CurveFunction {
  static constexpr bool kIsCurve = !OfOneChannel;
  static constexpr bool kIsCurveOfChannel = OfOneChannel;
  static constexpr bool kSeesPixel = OfOneChannel;

  Knots knots;
  int channel;

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    return OfOneChannel && sample.channel != channel ? sample.value : knots(sample.value);
  }
};

struct ColourFunction : SampleFunction {
  static constexpr bool kSeesPixel = true;
  static constexpr bool kWantsStraight = true;
};

/// Scales the light of each colour.
struct Balance : ColourFunction {
  static constexpr bool kIsCurveOfChannel = true;

  float red;
  float green;
  float blue;
  bool is_srgb;

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    const float gain = sample.channel == 0 ? red : sample.channel == 1 ? green : blue;
    return is_srgb ? encode_srgb(gain * decode_srgb(sample.value)) : gain * sample.value;
  }
};

struct Saturate : ColourFunction {
  float amount;

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    return multiply_add(amount - 1, sample.value - sample.luma, sample.value);
  }
};

/// Bends the luma by a cubic that keeps black and white, and never falls. All colours get one
/// factor, so the hue stays.
struct LiftShadows : ColourFunction {
  float shadows;
  float highlights;
  bool is_linear;

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    const float light = clamp_to(sample.luma, 0.0F, 1.0F);
    const float tone = is_linear ? encode_srgb(light) : light;
    const float factor = 1 + (1 - tone) * ((1 - tone) * shadows + tone * highlights);
    if (!is_linear) return factor * sample.value;
    return light > 0 ? decode_srgb(factor * tone) / light * sample.value : factor * sample.value;
  }
};

}  // namespace warplight::ops::tone
