#pragma once

#include "compute/core/operation/parameter.hpp"

namespace warplight {

/// The value at `place`, from 0 to 1, along a parameter's slider, rounded to what a hand can aim
/// at.
double value_along(const Parameter& parameter, double place);
double place_along(const Parameter& parameter, double value);
std::string number_text(const Parameter& parameter, double value);

/// The value of a real or whole number among some arguments.
double number_in(const Arguments& arguments, const Parameter& parameter);

/// Where a slider that began at `start` is after some moves of an unattended drag: a fifth of the
/// way to either side and back, in kDragPeriod moves.
double place_in_drag(double start, int moves);
inline constexpr int kDragPeriod = 80;

}  // namespace warplight
