#pragma once

#include <vector>

#include "compute/core/value/view.hpp"

namespace warplight::ops {

/// The rows of a square matrix in reverse Cuthill-McKee order, for the pattern of A + Aᵀ.
std::vector<int> reverse_cuthill_mckee(const ConstCsrView& matrix);

}  // namespace warplight::ops
