#pragma once

// Which of a format's levels a value's numbers get. That follows from their role.

#include "compute/io/image/fit.hpp"

namespace warplight::io {

/// Any image or matrix as stored numbers that are not multiplied by alpha.
class StraightPixels {
 public:
  explicit StraightPixels(const Value& value)
      : view_(value.host().view()),
        has_alpha_(value.facts().alpha != Alpha::none &&
                   (view_.channels == 2 || view_.channels == 4)),
        is_premultiplied_(has_alpha_ && value.facts().alpha == Alpha::premultiplied),
        opaque_(full_scale(view_.dtype)) {}

  const ConstView& view() const { return view_; }
  bool has_alpha() const { return has_alpha_; }
  int colours() const { return view_.channels - int{has_alpha_}; }

  /// From 0 to 1.
  double alpha(int x, int y) const { return has_alpha_ ? view_.at(x, y, colours()) / opaque_ : 1; }

  double colour(int x, int y, int channel) const {
    const double stored = view_.at(x, y, channel);
    if (!is_premultiplied_) return stored;
    return alpha(x, y) > 0 ? stored / alpha(x, y) : 0;
  }

 private:
  ConstView view_;
  bool has_alpha_;
  bool is_premultiplied_;
  double opaque_;
};

/// The numbers that become 0 and the greatest level of `dtype`.
struct Levels {
  DType dtype = DType::u8;
  double low = 0;
  double high = 1;
  bool is_binary = false;  ///< Every number but 0 becomes the greatest level.

  bool keeps_numbers() const { return !is_binary && low == 0 && high == full_scale(dtype); }

  double fraction(double number) const {
    if (is_binary) return number != 0 && !std::isnan(number) ? 1 : 0;
    // Halving first keeps the difference of two huge numbers finite.
    return (number / 2 - low / 2) / (high / 2 - low / 2);
  }
};

/// Notes each loss. Throws if labels would merge.
Levels levels_for(const IntegerFormat& format, const Value& value, Output& output);

/// For a value that is about to be rounded to f32. Notes any loss, and throws if labels would
/// merge.
void require_floats(const Value& value, Output& output);

/// The stored number that stands for white in a picture, or for an object in a mask.
double white_of(const Value& value);

}  // namespace warplight::io
