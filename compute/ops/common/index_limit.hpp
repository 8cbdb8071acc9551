#pragma once

#include "compute/ops/common/family.hpp"

namespace warplight::ops {

/// Makes these operations refuse an input or a result of 2³¹ numbers or more, before anything is
/// allocated. It is for those that count elements in 32 bits, or call a library that may.
Family with_32_bit_indices(Family family);

/// The same for some of them.
Family with_32_bit_indices(Family family, std::initializer_list<std::string_view> names);

}  // namespace warplight::ops
