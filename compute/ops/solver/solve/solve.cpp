// Dense systems of equations: square ones, inverses, and least squares.

#include <algorithm>

#include "compute/core/value/noise.hpp"
#include "compute/ops/solver/checking.hpp"
#include "compute/ops/solver/dense.hpp"

namespace warplight::ops {
namespace {

using namespace solver;

Matrix right_hand_side(Call& call, Algebra& algebra, const Matrix& a) {
  if (const std::optional<ConstStorage> given = given_right_hand_side(call)) {
    const Matrix b = algebra.allocate(a.dtype, a.rows, given->shape().cols);
    algebra.copy({matrix_in(given->view()), b});
    return finite(algebra, b, "b");
  }
  const Matrix ones = algebra.allocate(a.dtype, a.cols, 1);
  algebra.fill({ones, Pattern::ones});
  return algebra.product(a, ones);
}

void solve_by_lu(Call& call, Algebra& algebra, const Matrix& a, const Matrix& b) {
  constexpr std::string_view kCure = "lstsq finds a best solution, and svd shows the rank";
  const Matrix x = algebra.clone(b);
  const LuFactors factors = algebra.lu(algebra.clone(a));
  if (factors.has_zero_pivot) refuse_singular(kCure);
  algebra.solve(factors, x);
  algebra.copy({x, matrix_in(call.out())});
  call.untimed([&] {
    const double probe_error = probe_error_of(algebra, a, factors);
    if (means_singular(probe_error)) refuse_singular(kCure);
    report_residual(call, algebra.misfit(b, a, x));
    report_conditioning(call, probe_error);
  });
}

void solve_square(Call& call, Algebra& algebra) {
  const Matrix a = finite(algebra, matrix_in(call.in()));
  solve_by_lu(call, algebra, a, right_hand_side(call, algebra, a));
}

void invert_square(Call& call, Algebra& algebra) {
  const Matrix a = finite(algebra, matrix_in(call.in()));
  const Matrix identity = algebra.allocate(a.dtype, a.rows, a.cols);
  algebra.fill({identity, Pattern::identity});
  solve_by_lu(call, algebra, a, identity);
}

/// Returns false if the columns may be dependent, which QR without pivoting cannot handle.
bool fit_by_qr(Call& call, Algebra& algebra, const Matrix& a, const Matrix& b, const Matrix& x) {
  const QrFactors factors = algebra.qr(algebra.clone(a));
  const Matrix work = algebra.clone(b);
  algebra.solve(factors, work);
  algebra.copy({work.corner(x.rows, x.cols), x});
  double probe_error = 0;
  call.untimed([&] { probe_error = probe_error_of(algebra, a, factors); });
  return probe_error < std::sqrt(epsilon_of(a.dtype));
}

/// x = V·diag(1/s)·Uᵀ·b, without the singular values that are only rounding. Returns the rank.
int fit_by_svd(Algebra& algebra, const Matrix& a, const Matrix& b, const Matrix& x) {
  const SvdFactors factors = algebra.svd(a);
  std::vector<double> weights = algebra.numbers_of(factors.s);
  // NumPy's rule, except that the rounding of a long column grows like a random walk. Otherwise
  // a million rows in f32 would lose everything below an eighth of the largest.
  const double reach = greater<double>(a.shorter_side(), 4 * std::sqrt(greater(a.rows, a.cols)));
  const double least = weights.front() * epsilon_of(a.dtype) * reach;
  const auto rank = std::ranges::count_if(weights, [&](double s) { return s > least; });
  for (double& weight : weights) weight = weight > least ? 1 / weight : 0;
  algebra.multiply(algebra.clone(factors.v, Part::all, algebra.place(weights)),
                   algebra.product(factors.u.transposed(), b), x);
  return static_cast<int>(rank);
}

/// Columns of very different sizes, such as the powers of a year, look dependent when they are not.
/// Replaces `x`, which was found with `rank`, if columns of one size have a higher. Returns the
/// rank.
int refit_with_even_columns(Algebra& algebra, const Matrix& a, const Matrix& b, const Matrix& x,
                            int rank) {
  const Matrix columns = algebra.clone(a);
  std::vector<double> factors(a.cols);
  for (int i = 0; i < a.cols; ++i) {
    Matrix column = columns.corner(a.rows, 1);
    column.data += i * columns.column_step * size_of(a.dtype);
    const double largest = algebra.scan(column).largest;
    factors[i] = largest > 0 ? std::ldexp(1.0, -greater(std::ilogb(largest), -1000)) : 1;
  }
  const Matrix scales = algebra.place(factors);
  const Matrix scaled_x = algebra.allocate(x.dtype, x.rows, x.cols);
  const int even_rank = fit_by_svd(algebra, algebra.clone(a, Part::all, scales), b, scaled_x);
  if (even_rank <= rank) return rank;
  algebra.copy({scaled_x.transposed(), x.transposed(), Part::all, scales});
  return even_rank;
}

void fit_least_squares(Call& call, Algebra& algebra) {
  const Matrix a = finite(algebra, matrix_in(call.in()));
  const Matrix b = right_hand_side(call, algebra, a);
  const Matrix x = matrix_in(call.out());
  const bool is_fitted = a.rows >= a.cols && fit_by_qr(call, *algebra.another(), a, b, x);
  const int plain_rank = is_fitted ? a.cols : fit_by_svd(*algebra.another(), a, b, x);
  const int rank = plain_rank < a.shorter_side()
                       ? refit_with_even_columns(algebra, a, b, x, plain_rank)
                       : plain_rank;
  call.untimed([&] { report_residual(call, algebra.misfit(b, a, x)); });
  call.figure("rank", rank);
  if (rank < a.cols) {
    call.note(
        fmt::format("the matrix has {} columns but rank {}, so many solutions fit equally; this is "
                    "the shortest{}",
                    a.cols, rank, rank > plain_rank ? " once the columns are of one size" : ""));
  }
}

/// Noise with one large element in each row, off the diagonal, so that it is far from singular
/// and yet needs pivoting.
Value pivoting_noise(DType dtype, int rows, int cols) {
  return dense_matrix_with(Shape::matrix(dtype, rows, cols), [=](int row, int column) {
    const bool is_large = column == (row + 1) % lesser(rows, cols);
    return noise_at(row, column) + (is_large ? 3 * std::sqrt(greater(rows, cols)) : 0);
  });
}

Elements b_of(const Trial& trial) {
  if (trial.inputs.size() > 1) return elements_of(trial.inputs[1]);
  const Elements a = elements_of(trial.inputs[0]);
  return a * Elements{a.cols, 1, [](int, int) { return 1; }};
}

TestCases solve_cases() {
  return square_cases([](DType dtype, int side) {
    std::vector inputs = {pivoting_noise(dtype, side, side)};
    if (side != 31) inputs.push_back(noise_of(Shape::matrix(dtype, side, side % 4 * 17 + 1), 2));
    return inputs;
  });
}

TestCases lstsq_cases() {
  const auto with_b = [](const Value& a) {
    return std::vector{a, noise_of(Shape::matrix(a.shape().dtype, a.shape().rows, 3), 2)};
  };
  const auto tall = [=](DType dtype, int side) { return with_b(pivoting_noise(dtype, 77, side)); };
  const auto of_low_rank = [=](DType dtype, int side) {
    return with_b(dense_matrix_with(Shape::matrix(dtype, 40, side),
                                    [](int row, int column) { return noise_at(row, column % 3); }));
  };
  return square_cases(tall) + square_cases(of_low_rank);
}

/// The residual of a best fit is at right angles to every column.
double lstsq_error(const Trial& trial) {
  const Elements a = elements_of(trial.inputs[0]);
  const Elements x = elements_of(trial.results[0]);
  return greater(mismatch(a.transposed() * (a * x), a.transposed() * b_of(trial)),
                 mismatch(x, elements_of(trial.expected[0])));
}

}  // namespace

Operation solve_dense() {
  return {
      .name = "solve",
      .title = "Solve",
      .summary = fmt::format("Gives the x of A·x = b, for each column of b.{}", kRightHandSideHelp),
      .inputs = {matrix_input(), optional(matrix_input())},
      .layout =
          [](const Request& request) {
            require_square(request, "lstsq finds the best fit for any shape");
            return solution_layout(request);
          },
      .flops =
          [](const Request& request) {
            return 2 * cube_of_side(request) / 3 +
                   2 * samples_of(request) * solution_layout(request).shape.cols;
          },
      .tolerance = kFactorTolerance,
      .error =
          [](const Trial& trial) {
            return mismatch(elements_of(trial.inputs[0]) * elements_of(trial.results[0]),
                            b_of(trial));
          },
      .cases = solve_cases(),
      .workloads = {{"solve n=4096 f64", noise_case("", {Shape::matrix(DType::f64, 4096, 4096),
                                                         Shape::matrix(DType::f64, 4096, 1)})}},
      .variants = library_variants<solve_square>("getrf and getrs", "getrf and getrs"),
  };
}

Operation inverse() {
  return {
      .name = "inverse",
      .title = "Inverse",
      .summary = "Inverts a square matrix. To find one x, solve is faster and more accurate.",
      .inputs = {matrix_input()},
      .layout =
          [](const Request& request) {
            require_square(request, "lstsq solves systems of any shape");
            return numbers_layout(request.shape());
          },
      .flops = [](const Request& request) { return 8 * cube_of_side(request) / 3; },
      .tolerance = kFactorTolerance,
      .error =
          [](const Trial& trial) {
            const Elements a = elements_of(trial.inputs[0]);
            return mismatch(a * elements_of(trial.results[0]),
                            {a.rows, a.cols, [](int row, int column) { return row == column; }});
          },
      .cases = square_cases(
          [](DType dtype, int side) { return std::vector{pivoting_noise(dtype, side, side)}; }),
      .variants = library_variants<invert_square>("getrf and getrs", "getrf and getrs"),
  };
}

Operation lstsq() {
  return {
      .name = "lstsq",
      .title = "Least squares",
      .summary = fmt::format(
          "Gives the x that brings A·x closest to b, and the shortest such x if there are many.{}",
          kRightHandSideHelp),
      .inputs = {matrix_input(), optional(matrix_input())},
      .layout = solution_layout,
      .tolerance = kFactorTolerance,
      .error = lstsq_error,
      .cases = lstsq_cases(),
      .variants =
          library_variants<fit_least_squares>("QR, or its SVD if the columns are dependent",
                                              "QR, or its SVD if the columns are dependent"),
  };
}

}  // namespace warplight::ops
