#pragma once

#include "compute/core/operation/parameter.hpp"
#include "compute/ops/tone/grading/functions.hpp"

namespace warplight::ops::tone {

/// The curve through rows of x and y, which rises or falls between two of them only as they do.
/// Throws UsageError unless there are 2 to 12, with different x.
Knots knots_through(const NumberGrid& points);

}  // namespace warplight::ops::tone
