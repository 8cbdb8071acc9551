// The five factorisations. Right answers may differ in sign or in the choice of pivots, so each
// is judged by whether its factors have their form and multiply back to the matrix.

#include <algorithm>
#include <numeric>

#include "compute/ops/solver/checking.hpp"
#include "compute/ops/solver/dense.hpp"

namespace warplight::ops {
namespace {

using namespace solver;

Matrix symmetric_input(const Call& call, Algebra& algebra, std::string_view instead) {
  const Matrix a = matrix_in(call.in());
  const MatrixScan found = algebra.scan(a, true);
  if (std::isinf(found.largest)) refuse_non_finite();
  // A product or an inverse that should be symmetric is so only up to its rounding.
  const double allowed = a.dtype == DType::f32 ? 1e-5 : 1e-10;
  if (found.asymmetry > allowed * found.largest) {
    throw Error("the matrix is not symmetric: it differs from its transpose by up to {:.3g}; {}",
                found.asymmetry, instead);
  }
  return a;
}

/// Results with these numbers of rows and columns, in the input's type.
std::vector<Layout> factor_layouts(const Request& request,
                                   std::initializer_list<std::pair<int, int>> sizes) {
  std::vector<Layout> layouts;
  for (const auto& [rows, cols] : sizes) {
    layouts.push_back(numbers_layout(Shape::matrix(request.shape().dtype, rows, cols)));
  }
  return layouts;
}

/// An order is chosen to keep triangular factors thin, so they stay in it.
std::vector<Layout> in_inputs_order(const Request& request, std::vector<Layout> layouts) {
  if (!request.facts().rows.order) return layouts;
  for (Layout& layout : layouts) layout.facts.rows = request.facts().rows;
  return layouts;
}

int shorter_side_of(const Request& request) {
  return lesser(request.shape().rows, request.shape().cols);
}

double lu_flops(const Request& request) {
  const double shorter = shorter_side_of(request);
  return shorter * (samples_of(request) - shorter * shorter / 3);
}

/// Noise of awkward sizes, and matrices of rank 0 and 2.
CaseList rectangular_cases() {
  CaseList cases = matrix_cases({""})();
  for (const DType dtype : {DType::f32, DType::f64}) {
    for (const double scale : {0, 1}) {
      cases.push_back({"", [=] {
                         return std::vector{dense_matrix_with(
                             Shape::matrix(dtype, 40, 35),
                             [=](int row, int column) { return scale * (row + 2 * column); })};
                       }});
    }
  }
  return cases;
}

void factor_lu(Call& call, Algebra& algebra) {
  const Matrix a = finite(algebra, matrix_in(call.in()));
  const Matrix u = matrix_in(call.out(0));
  const Matrix l = matrix_in(call.out(1));
  const Matrix p = matrix_in(call.out(2));
  const LuFactors factors = algebra.lu(algebra.clone(a));
  algebra.copy({factors.packed.corner(u.rows, u.cols), u, Part::upper});
  algebra.copy({factors.packed.corner(l.rows, l.cols), l, Part::unit_lower});

  std::vector<double> order(a.rows);
  std::iota(order.begin(), order.end(), 0);
  const std::vector<std::int64_t> swaps = algebra.swaps_of(factors);
  for (std::size_t row = 0; row < swaps.size(); ++row) {
    std::swap(order[row], order.at(swaps[row] - 1));
  }
  algebra.fill({p, Pattern::permutation, algebra.place(order)});

  call.untimed([&] {
    report_residual(call, algebra.misfit(a, algebra.product(p, l), u));
    if (a.rows != a.cols) return;
    if (factors.has_zero_pivot || means_singular(probe_error_of(algebra, a, factors))) {
      call.note("the matrix is singular: its factors are right, but U has no inverse");
    }
  });
}

double lu_error(const Trial& trial) {
  const Elements u = elements_of(trial.results[0]);
  const Elements l = elements_of(trial.results[1]);
  const Elements p = elements_of(trial.results[2]);
  // With partial pivoting, nothing in L is larger than the ones on its diagonal.
  return std::max({mismatch(p * l * u, elements_of(trial.inputs[0])), skewness(p),
                   above_diagonal(l), above_diagonal(u.transposed()), std::abs(l.largest() - 1)});
}

void factor_qr(Call& call, Algebra& algebra) {
  const Matrix a = finite(algebra, matrix_in(call.in()));
  const Matrix r = matrix_in(call.out(0));
  const Matrix q = matrix_in(call.out(1));
  const QrFactors factors = algebra.qr(algebra.clone(a));
  algebra.copy({factors.packed.corner(r.rows, r.cols), r, Part::upper});
  algebra.expand_q(factors);
  algebra.copy({factors.packed.corner(q.rows, q.cols), q});
  call.untimed([&] { report_residual(call, algebra.misfit(a, q, r)); });
}

double qr_error(const Trial& trial) {
  const Elements r = elements_of(trial.results[0]);
  const Elements q = elements_of(trial.results[1]);
  return std::max(
      {mismatch(q * r, elements_of(trial.inputs[0])), skewness(q), above_diagonal(r.transposed())});
}

void factor_cholesky(Call& call, Algebra& algebra) {
  constexpr std::string_view kInstead = "use lu instead";
  const Matrix a = symmetric_input(call, algebra, kInstead);
  const Matrix l = matrix_in(call.out());
  const Matrix work = algebra.clone(a, Part::lower);
  if (const int row = algebra.cholesky(work); row != 0) {
    throw Error("the matrix is not positive definite: it is indefinite or singular by row {}; {}",
                row, kInstead);
  }
  algebra.copy({work, l, Part::lower});
  call.untimed([&] { report_residual(call, algebra.misfit(a, l, l.transposed())); });
}

double cholesky_error(const Trial& trial) {
  const Elements l = elements_of(trial.results[0]);
  return std::max({mismatch(l * l.transposed(), elements_of(trial.inputs[0])), above_diagonal(l),
                   mismatch(l, elements_of(trial.expected[0]))});
}

std::vector<Value> definite_noise(DType dtype, int side) {
  return {symmetric_noise(dtype, side, 2 * std::sqrt(side))};
}

void factor_svd(Call& call, Algebra& algebra) {
  const Matrix a = finite(algebra, matrix_in(call.in()));
  const SvdFactors factors = algebra.svd(a);
  algebra.copy({factors.s, matrix_in(call.out(0))});
  algebra.copy({factors.u, matrix_in(call.out(1))});
  algebra.copy({factors.v.transposed(), matrix_in(call.out(2))});
  call.untimed([&] {
    const Matrix scaled = algebra.clone(factors.u, Part::all, factors.s);
    report_residual(call, algebra.misfit(a, scaled, factors.v.transposed()));
  });
}

double svd_error(const Trial& trial) {
  const Elements u = elements_of(trial.results[1]);
  const Elements vt = elements_of(trial.results[2]);
  return std::max({mismatch(u * diagonal_of(trial.results[0]) * vt, elements_of(trial.inputs[0])),
                   skewness(u), skewness(vt.transposed()),
                   mismatch(elements_of(trial.results[0]), elements_of(trial.expected[0]))});
}

void factor_eigh(Call& call, Algebra& algebra) {
  const Matrix a = symmetric_input(call, algebra, "add it to its transpose first, or use svd");
  const Matrix vectors = algebra.clone(a, Part::lower);
  const Matrix values = algebra.eigh(vectors);
  algebra.copy({values, matrix_in(call.out(0))});
  algebra.copy({vectors, matrix_in(call.out(1))});
  call.untimed([&] {
    const Matrix scaled = algebra.clone(vectors, Part::all, values);
    report_residual(call, algebra.misfit(a, scaled, vectors.transposed()));
  });
}

double eigh_error(const Trial& trial) {
  const Elements v = elements_of(trial.results[1]);
  return std::max(
      {mismatch(v * diagonal_of(trial.results[0]) * v.transposed(), elements_of(trial.inputs[0])),
       skewness(v), mismatch(elements_of(trial.results[0]), elements_of(trial.expected[0]))});
}

}  // namespace

Operation lu() {
  return {
      .name = "lu",
      .title = "LU factorisation",
      .summary =
          "Factorises A = P·L·U with partial pivoting. U is upper triangular, L is lower "
          "triangular with ones on its diagonal, and P is a permutation matrix.",
      .inputs = {matrix_input()},
      .results = {"u", "l", "p"},
      .layout =
          [](const Request& request) {
            const Shape& a = request.shape();
            const int k = shorter_side_of(request);
            return in_inputs_order(
                request, factor_layouts(request, {{k, a.cols}, {a.rows, k}, {a.rows, a.rows}}));
          },
      .flops = lu_flops,
      .tolerance = kFactorTolerance,
      .error = lu_error,
      .cases = rectangular_cases,
      .variants = library_variants<factor_lu>("getrf", "getrf"),
  };
}

Operation qr() {
  return {
      .name = "qr",
      .title = "QR factorisation",
      .summary =
          "Factorises A = Q·R. R is upper triangular, and Q has orthonormal columns, as many as "
          "the shorter side of A is long.",
      .inputs = {matrix_input()},
      .results = {"r", "q"},
      .layout =
          [](const Request& request) {
            const int k = shorter_side_of(request);
            return in_inputs_order(request, factor_layouts(request, {{k, request.shape().cols},
                                                                     {request.shape().rows, k}}));
          },
      .flops = [](const Request& request) { return 4 * lu_flops(request); },
      .tolerance = kFactorTolerance,
      .error = qr_error,
      .cases = rectangular_cases,
      .variants = library_variants<factor_qr>("geqrf and orgqr", "geqrf and orgqr"),
  };
}

Operation cholesky() {
  return {
      .name = "cholesky",
      .title = "Cholesky factorisation",
      .summary = "Gives the lower triangular L of A = L·Lᵀ, for a symmetric positive definite A.",
      .inputs = {matrix_input()},
      .layout =
          [](const Request& request) {
            require_square(request);
            return same_order_layout(request, request.shape());
          },
      .flops = [](const Request& request) { return cube_of_side(request) / 3; },
      .tolerance = kFactorTolerance,
      .error = cholesky_error,
      .cases = square_cases(definite_noise),
      .workloads = {{"cholesky n=4096 f64", {"", [] { return definite_noise(DType::f64, 4096); }}}},
      .variants = library_variants<factor_cholesky>("potrf", "potrf"),
  };
}

Operation svd() {
  return {
      .name = "svd",
      .title = "Singular values",
      .summary =
          "Factorises A = U·diag(s)·Vᵀ. The singular values s descend, and there are as many as "
          "the shorter side of A is long.",
      .inputs = {matrix_input()},
      .results = {"s", "u", "vt"},
      .layout =
          [](const Request& request) {
            const Shape& a = request.shape();
            const int k = shorter_side_of(request);
            return factor_layouts(request, {{k, 1}, {a.rows, k}, {k, a.cols}});
          },
      .tolerance = kFactorTolerance,
      .error = svd_error,
      .cases = rectangular_cases,
      .variants = library_variants<factor_svd>(
          "gesdd", "gesvdp, by the polar decomposition, or gesvd if A is close to singular"),
  };
}

Operation eigh() {
  return {
      .name = "eigh",
      .title = "Eigenvalues",
      .summary =
          "Gives the eigenvalues of a symmetric matrix in ascending order, and its eigenvectors "
          "as columns in the same order.",
      .inputs = {matrix_input()},
      .results = {"values", "vectors"},
      .layout =
          [](const Request& request) {
            require_square(request, "svd takes any shape");
            const int side = request.shape().rows;
            return factor_layouts(request, {{side, 1}, {side, side}});
          },
      .tolerance = kFactorTolerance,
      .error = eigh_error,
      .cases = square_cases(
          [](DType dtype, int side) { return std::vector{symmetric_noise(dtype, side, 0)}; }),
      .variants = library_variants<factor_eigh>("syevd", "syevd"),
  };
}

}  // namespace warplight::ops
