#pragma once

#include "compute/core/operation/operation.hpp"

namespace warplight::ops::solver {

/// A·x = b for a sparse A in f64, where the call works.
struct RealSystem {
  ConstCsrView matrix;
  std::optional<ConstStorage> b;  ///< Without one, it is A·1.
  View x;
  bool is_complex;  ///< It stands for a complex one.
};

/// The matrix and b, real or complex.
std::vector<Port> sparse_system_ports();

/// Has `solve` find the x of the call's system. A Hermitian matrix stays symmetric if it is asked
/// to.
void solve_as_real(Call& call, bool keeps_symmetry,
                   const std::function<void(const RealSystem&)>& solve);

}  // namespace warplight::ops::solver
