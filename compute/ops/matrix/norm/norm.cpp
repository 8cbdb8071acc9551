#include <algorithm>

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/matrix/norm/kernels.hpp"
#include "compute/ops/sparse/checking.hpp"

namespace warplight::ops {
namespace {

enum class Norm : std::uint8_t { frobenius, one, infinity, max };

void fold(Call& call, const Reduction& reduction, double* out) {
  if (launched<launch_reduction>(call, reduction, out)) return;
  reduce_on_host(reduction, out);
}

void sum_sparse_lines(Call& call, FoldAxis axis, const View& view) {
  const ConstCsrView matrix = call.input_data().csr();
  if (launched<launch_sparse_line_sums>(call, matrix, axis, view)) return;
  auto* sums = view.row<double>(0);
  std::fill_n(sums, view.width, 0);
  const auto add_rows = [&](int first, int end) {
    for (int row = first; row < end; ++row) {
      for (int i = matrix.offsets[row]; i < matrix.offsets[row + 1]; ++i) {
        sums[axis == FoldAxis::down ? matrix.columns[i] : row] +=
            modulus_of(complex_at(matrix.values, matrix.dtype, i));
      }
    }
  };
  if (axis == FoldAxis::down) return add_rows(0, matrix.rows);  // Any row adds to any column.
  for_each_band(matrix.rows, 4.0 * matrix.entries / matrix.rows, add_rows);
}

double find_norm(Call& call) {
  const Shape& shape = call.shape();
  if (shape.samples() == 0) return 0;
  const bool is_sparse = shape.kind == Kind::sparse;
  const ConstView numbers =
      is_sparse ? ConstView{call.input_data().csr().values, shape.dtype, shape.entries, 1}
                : call.in();
  const auto whole = [&](const Reduction& reduction) {
    fold(call, reduction, call.out().row<double>(0));
    return dispatcher_of(call).read(call.out().row<double>(0));
  };
  const Reduction largest{.in = numbers, .fold = Fold::max, .term = Term::modulus};

  const auto norm = call.arguments().choice<Norm>("kind");
  if (norm == Norm::max) return whole(largest);
  if (norm == Norm::frobenius) {
    const double squares = whole({.in = numbers, .term = Term::square});
    if (std::isnan(squares) || (squares > 1e-280 && std::isfinite(squares)))
      return std::sqrt(squares);
    // The squares may have overflowed or vanished, which those of the scaled numbers cannot.
    const double unit = whole(largest);
    if (unit == 0 || std::isinf(unit)) return unit;
    return unit * std::sqrt(whole({.in = numbers, .term = Term::square, .unit = unit}));
  }
  const FoldAxis axis = norm == Norm::one ? FoldAxis::down : FoldAxis::across;
  const Storage sums =
      call.temporary(Shape::matrix(DType::f64, 1, norm == Norm::one ? shape.cols : shape.rows));
  if (is_sparse) {
    sum_sparse_lines(call, axis, sums.view());
  } else {
    fold(call, {.in = numbers, .axis = axis, .term = Term::modulus}, sums.view().row<double>(0));
  }
  return whole({.in = sums.view(), .fold = Fold::max});
}

void run_norm(Call& call) {
  const double norm = find_norm(call);
  set_number_result(call, norm);
  call.figure("norm", norm);
}

void norm_exactly(Call& call) {
  const PlainMatrix in(call.input_data());
  std::vector<double> columns(call.shape().cols);
  std::vector<double> rows(call.shape().rows);
  long double squares = 0;
  double largest = 0;
  for (int y = 0; y < std::ssize(rows); ++y) {
    for (int x = 0; x < std::ssize(columns); ++x) {
      const double size = std::hypot(in(y, x).real, in(y, x).imag);
      columns[x] += size;
      rows[y] += size;
      squares += size * size;
      largest = std::max(largest, size);
    }
  }
  const double norms[] = {static_cast<double>(std::sqrt(squares)), std::ranges::max(columns),
                          std::ranges::max(rows), largest};
  call.out().set(0, 0, 0, norms[call.arguments().integer("kind")]);
}

Operation norm_of(Kind kind) {
  const auto cases_of = [&](const std::string& norm) {
    const auto density = [&](double share) {
      return kind == Kind::sparse ? std::optional(share) : std::nullopt;
    };
    return sparse_cases({{{5, 1, density(0)}}, {{67, 45, density(0.3)}}}, "kind=" + norm);
  };
  return {
      .name = "norm",
      .title = "Norm",
      .summary = "Measures the size of a matrix, as one f64 number.",
      .inputs = {{kind, kNumberTypes}},
      .parameters = {choice("kind", {"frobenius", "one", "infinity", "max"})
                         .help("The root of the sum of squares, the largest sum of magnitudes in a "
                               "column, the same in a row, or the largest magnitude.")},
      .layout = [](const Request&) { return numbers_layout(Shape::matrix(DType::f64, 1, 1)); },
      .flops = samples_of,
      .reference = norm_exactly,
      .cases = cases_of("frobenius") + cases_of("one") + cases_of("infinity") + cases_of("max"),
      .variants = cpu_and_gpu(run_norm, "A vectorised loop on all cores.", "tuned",
                              "Each pass folds 32 numbers into one, until one is left."),
  };
}

}  // namespace

Operation norm_of_matrix() { return norm_of(Kind::matrix); }
Operation norm_of_sparse() { return norm_of(Kind::sparse); }

}  // namespace warplight::ops
