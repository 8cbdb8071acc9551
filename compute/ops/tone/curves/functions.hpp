#pragma once

#include "compute/ops/common/elementary.hpp"
#include "compute/ops/tone/pointwise/sample.hpp"

namespace warplight::ops::tone {

// Both mirror the curve below zero, as extended sRGB does.
WARPLIGHT_PORTABLE float decode_srgb(float value) {
  const float size = fabsf(value);
  const float curved = power((size + 0.055F) * (1 / 1.055F), 2.4F);
  return copysignf(size <= 0.04045F ? size * (1 / 12.92F) : curved, value);
}

WARPLIGHT_PORTABLE float encode_srgb(float value) {
  const float size = fabsf(value);
  const float curved = multiply_add(1.055F, power(size, 1 / 2.4F) - 1, 1);
  return copysignf(size <= 0.0031308F ? size * 12.92F : curved, value);
}

struct CurveFunction : SampleFunction {
  static constexpr bool kIsCurve = true;
  static constexpr bool kWantsStraight = true;
};

/// A straight line, cut off at `least` and `most`, and then a power that keeps the sign.
struct Levels : CurveFunction {
  float black = 0;
  float gain = 1;
  float least = -INFINITY;
  float most = INFINITY;
  float exponent = 1;

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    const float value = clamp_to((sample.value - black) * gain, least, most);
    return exponent == 1 ? value : copysignf(power(fabsf(value), exponent), value);
  }
};

struct Negate : SampleFunction {
  static constexpr bool kIsCurve = true;

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    return sample.white - sample.value;
  }
};

/// Changes the encoding, if either flag is set.
struct Transfer : CurveFunction {
  bool decodes = false;
  bool encodes = false;

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    if (decodes) return decode_srgb(sample.value);
    return encodes ? encode_srgb(sample.value) : sample.value;
  }
};

enum class ToneCurve : std::uint8_t { aces, reinhard };

struct ToneMap : CurveFunction {
  ToneCurve curve;
  float gain;
  bool is_srgb;

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    // Both curves are flat long before this, and infinity would give NaN.
    constexpr float kBrightest = 1e9F;
    const float light =
        clamp_to((is_srgb ? decode_srgb(sample.value) : sample.value) * gain, 0.0F, kBrightest);
    const bool aces = curve == ToneCurve::aces;
    const float above = aces ? light * multiply_add(2.51F, light, 0.03F) : light;
    const float below =
        aces ? multiply_add(light, multiply_add(2.43F, light, 0.59F), 0.14F) : 1 + light;
    const float mapped = lesser(above / below, 1.0F);
    return is_srgb ? encode_srgb(mapped) : mapped;
  }
};

}  // namespace warplight::ops::tone
