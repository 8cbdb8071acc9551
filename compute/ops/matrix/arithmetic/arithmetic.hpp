#pragma once

#include "compute/core/operation/operation.hpp"
#include "compute/ops/matrix/arithmetic/kernels.hpp"

namespace warplight::ops {

/// The parameter that stands in for a second matrix.
Parameter operand_parameter(Operator sign);

/// Throws if there are two inputs, and their sizes differ.
void require_same_size(const Request& request, Operator sign);

}  // namespace warplight::ops
