#pragma once

// What the declarations of the dense solvers share.

#include "compute/ops/solver/algebra/algebra.hpp"
#include "compute/ops/solver/diagnosis.hpp"

namespace warplight::ops::solver {

template <void (*Method)(Call&, Algebra&)>
void with_lapack(Call& call) {
  Method(call, *lapack_algebra(call));
}

template <void (*Method)(Call&, Algebra&)>
void with_cusolver(Call& call, cuda::Queue& queue) {
  Method(call, *cusolver_algebra(call, queue));
}

/// The two variants of a method, with the names of the routines that do most of its work.
template <void (*Method)(Call&, Algebra&)>
std::vector<Variant> library_variants(std::string_view lapack, std::string_view cusolver) {
  return {cpu(with_lapack<Method>, fmt::format("LAPACK's {}, on all cores.", lapack)),
          gpu<with_cusolver<Method>>("cusolver", fmt::format("cuSOLVER's {}.", cusolver))
              .needs(library_need<cuda::has_cusolver>("cuSOLVER"))};
}

/// Returns `matrix`, or throws. The libraries give no useful answer for NaN, and may give none.
inline Matrix finite(Algebra& algebra, const Matrix& matrix, std::string_view what = "the matrix") {
  if (std::isinf(algebra.scan(matrix).largest)) refuse_non_finite(what);
  return matrix;
}

/// How far `factors` of `a` are from giving back the probe solutions, relative to their size.
template <class Factors>
double probe_error_of(Algebra& algebra, const Matrix& a, const Factors& factors) {
  const Matrix known = algebra.allocate(a.dtype, a.cols, kProbes);
  const Matrix identity = algebra.allocate(a.dtype, kProbes, kProbes);
  algebra.copy({algebra.place(probe_solutions(a.cols), kProbes), known});
  algebra.fill({identity, Pattern::identity});
  const Matrix found = algebra.product(a, known);
  algebra.solve(factors, found);
  return algebra.misfit(known, found.corner(a.cols, kProbes), identity);
}

inline double cube_of_side(const Request& request) { return std::pow(request.shape().rows, 3); }

/// The rounding of a factorisation grows with the side of the matrix, which is up to 150 in the
/// cases. This is about 400 times that of one operation.
inline constexpr Tolerance kFactorTolerance{5e-5, 1e-13};

}  // namespace warplight::ops::solver
