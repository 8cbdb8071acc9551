#pragma once

#include <functional>

#include "compute/core/value/view.hpp"

namespace warplight::ops::solver {

/// Replaces a column b by A⁻¹·b.
using SparseInverse = std::function<void(double*)>;

/// Factorises a square f64 matrix with no empty row: by Cholesky's method if it is symmetric and
/// that succeeds, and otherwise by LU. Returns null if a pivot is zero.
SparseInverse factorise_with_eigen(const ConstCsrView& matrix, bool is_symmetric);

}  // namespace warplight::ops::solver
