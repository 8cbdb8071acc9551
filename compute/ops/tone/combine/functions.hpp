#pragma once

#include "compute/ops/common/elementary.hpp"
#include "compute/ops/tone/pointwise/sample.hpp"

namespace warplight::ops::tone {

enum class Operator : std::uint8_t { add, subtract, multiply, divide };

/// A division is a long sequence with branches, which would slow the others down.
template <bool Divides>
struct Operate : SampleFunction {
  static constexpr bool kIsCurve = true;
  static constexpr bool kHasOther = true;

  Operator what;
  float constant;  ///< Stands for a second image that is not there.

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    const float other = sample.has_other ? sample.other : constant;
    if constexpr (Divides) return sample.value / other;
    const float sum = multiply_add(other, what == Operator::add ? 1 : -1, sample.value);
    return what == Operator::multiply ? sample.value * other : sum;
  }
};
using Arithmetic = Operate<false>;
using Divide = Operate<true>;

enum class BlendMode : std::uint8_t {
  normal,
  multiply,
  screen,
  overlay,
  darken,
  lighten,
  difference
};

/// Lays the second image over the first.
struct Blend : SampleFunction {
  static constexpr bool kHasOther = true;
  static constexpr bool kWantsStraight = true;

  BlendMode mode;
  float opacity;
  bool other_is_premultiplied;

  WARPLIGHT_PORTABLE float mixed(float under, float over) const {
    const float product = under * over;
    const float screened = under + over - product;
    switch (mode) {
      case BlendMode::normal: break;
      case BlendMode::multiply: return product;
      case BlendMode::screen: return screened;
      case BlendMode::overlay: return under <= 0.5F ? 2 * product : 2 * screened - 1;
      case BlendMode::darken: return lesser(under, over);
      case BlendMode::lighten: return greater(under, over);
      case BlendMode::difference: return fabsf(under - over);
    }
    return over;
  }

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    float over = sample.other;
    if (other_is_premultiplied) over /= coverage_of(sample.other_alpha);
    const float share = opacity * sample.other_alpha;
    return multiply_add(1 - share, sample.value, share * mixed(sample.value, over));
  }
};

}  // namespace warplight::ops::tone
