#include <algorithm>

#include "compute/ops/matrix/norm/kernels.hpp"
#include "compute/ops/sparse/checking.hpp"

namespace warplight::ops {
namespace {

enum class Norm : std::uint8_t { frobenius, one, infinity, max };

/// The steps from which each norm is made, on the CPU or on the GPU.
struct NormSteps {
  std::function<void(const Reduction&, double*)> reduce;
  std::function<void(const ConstCsrView&, FoldAxis, const View&)> sum_sparse_lines;
  std::function<double(const double*)> read;
};

double find_norm(Call& call, const NormSteps& steps) {
  const Shape& shape = call.shape();
  if (shape.samples() == 0) return 0;
  const bool is_sparse = shape.kind == Kind::sparse;
  const ConstView numbers =
      is_sparse ? ConstView{call.input_data().csr().values, shape.dtype, shape.entries, 1}
                : call.in();
  const auto whole = [&](const Reduction& reduction) {
    steps.reduce(reduction, call.out().row<double>(0));
    return steps.read(call.out().row<double>(0));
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
    steps.sum_sparse_lines(call.input_data().csr(), axis, sums.view());
  } else {
    steps.reduce({.in = numbers, .axis = axis, .term = Term::modulus}, sums.view().row<double>(0));
  }
  return whole({.in = sums.view(), .fold = Fold::max});
}

void sum_sparse_lines(const ConstCsrView& matrix, FoldAxis axis, const View& view) {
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

void norm_on_cpu(Call& call) {
  const double norm =
      find_norm(call, {reduce_on_host, sum_sparse_lines, [](const double* at) { return *at; }});
  call.out().set(0, 0, 0, norm);
  call.figure("norm", norm);
}

void norm_on_gpu(Call& call, cuda::Queue& queue) {
  const double norm =
      find_norm(call, {[&](const auto&... job) { launch_reduction(queue, job...); },
                       [&](const auto&... job) { launch_sparse_line_sums(queue, job...); },
                       [&](const double* at) { return queue.read(at); }});
  call.device()->upload(call.out().data, reinterpret_cast<const std::byte*>(&norm), sizeof norm);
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
  return {
      .name = "norm",
      .title = "Norm",
      .summary = "Measures the size of a matrix, as one f64 number.",
      .inputs = {{kind, kNumberTypes}},
      .parameters = {choice("kind", {"frobenius", "one", "infinity", "max"})
                         .help("The root of the sum of squares, the largest sum of magnitudes in a "
                               "column, the same in a row, or the largest magnitude.")},
      .layout =
          [](const Request&) {
            return std::vector{numbers_layout(Shape::matrix(DType::f64, 1, 1))};
          },
      .flops = samples_of,
      .reference = norm_exactly,
      .cases =
          [kind] {
            const auto density = [&](double share) {
              return kind == Kind::sparse ? std::optional(share) : std::nullopt;
            };
            TestCases cases;
            for (const std::string norm : {"frobenius", "one", "infinity", "max"}) {
              cases = cases + sparse_cases({{{5, 1, density(0)}}, {{67, 45, density(0.3)}}},
                                           "kind=" + norm);
            }
            return cases;
          },
      .variants = {cpu(norm_on_cpu, "A vectorised loop on all cores."),
                   gpu<norm_on_gpu>("tuned",
                                    "Each pass folds 32 numbers into one, until one is left.")},
  };
}

}  // namespace

Operation norm_of_matrix() { return norm_of(Kind::matrix); }
Operation norm_of_sparse() { return norm_of(Kind::sparse); }

}  // namespace warplight::ops
