#pragma once

#include <span>
#include <vector>

#include "compute/core/value/view.hpp"

namespace warplight::ops {

/// The rows in approximate minimum degree order, for the pattern of A + Aᵀ.
std::vector<int> minimum_degree_order(const ConstCsrView& matrix);

/// The entries that the Cholesky factor of that pattern would have with the rows in `order`,
/// without making it. An empty order is the matrix's own.
double factor_entries(const ConstCsrView& matrix, std::span<const int> order = {});

}  // namespace warplight::ops
