#pragma once

#include "compute/core/operation/operation.hpp"

namespace warplight::ops {

/// Makes these operations, or only those in `names`, refuse an input or a result of 2³¹ numbers or
/// more, before anything is allocated. It is for those that count elements in 32 bits, or call a
/// library that may.
std::vector<Operation> with_32_bit_indices(std::vector<Operation> family,
                                           const std::vector<std::string>& names = {});

}  // namespace warplight::ops
