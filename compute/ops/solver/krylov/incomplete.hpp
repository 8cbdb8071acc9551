#pragma once

#include "compute/core/operation/call.hpp"
#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops::solver {

/// ILU(0): the L and U of an elimination that drops whatever falls outside the matrix's pattern.
/// For a symmetric matrix U is diag(U)·Lᵀ, so they are IC(0) too. Holding both takes twice the
/// memory of one Cholesky factor, and lets both solves run along rows.
class IncompleteFactors {
 public:
  virtual ~IncompleteFactors() = default;

  /// Replaces the matrix's values by its factors. Every diagonal entry must be stored.
  virtual void factorise() = 0;
  /// Call it once the factors are final. The vectors are any two of the right length.
  virtual void prepare(const double* from, double* to) = 0;
  /// to = U⁻¹·L⁻¹·from
  virtual void apply(const double* from, double* to) = 0;
};

/// These factorise `values`, which has the places of `pattern`.
std::unique_ptr<IncompleteFactors> incomplete_on_cpu(const Call& call, const ConstCsrView& pattern,
                                                     double* values);
std::unique_ptr<IncompleteFactors> incomplete_by_cusparse(const ConstCsrView& pattern,
                                                          cuda::Queue& queue, double* values);

}  // namespace warplight::ops::solver
