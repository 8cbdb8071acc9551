#pragma once

#include "compute/core/operation/operation.hpp"

namespace warplight {

/// How far two values are apart, number by number.
struct Difference {
  bool same_size = false;
  /// In stored values. Two NaNs count as equal, and a NaN against a number as infinity. Under
  /// straight alpha, colours count only as far as they can be seen.
  double largest = 0;
  /// What the difference is a share of: an integer image's full range, or the largest magnitude.
  double scale = 0;

  double share() const { return largest == 0 ? 0 : largest / scale; }
};

/// Both are on the host. Where `got` is an integer image, `expected` is clamped to its range.
Difference difference_between(const Value& got, const Value& expected);

/// The largest difference beyond rounding, as a share of the scale.
double numeric_error(const Trial& trial, const Tolerance& tolerance);

/// The number that `check` holds against a variant's tolerance: the operation's own measure, or
/// else the numeric error.
double error_of(const Operation& operation, const Trial& trial, const Tolerance& tolerance);

}  // namespace warplight
