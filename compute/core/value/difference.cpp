#include "compute/core/value/difference.hpp"

#include <algorithm>

#include "compute/core/parallel/parallel.hpp"
#include "compute/core/value/complex.hpp"

namespace warplight {
namespace {

using Number = ComplexNumber<double>;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

void include(Difference& difference, Number got, Number expected) {
  const double size = modulus_of(expected);
  if (std::isfinite(size)) difference.scale = std::max(difference.scale, size);
  if (got == expected || (std::isnan(size) && std::isnan(modulus_of(got)))) return;
  const double apart = modulus_of(got - expected);
  difference.largest = std::isnan(apart) ? kInfinity : std::max(difference.largest, apart);
}

void compare_dense_row(const ConstView& got, const ConstView& expected, int y, bool by_alpha,
                       Difference& difference) {
  const double top = full_scale(got.dtype);
  const bool saturates = got.dtype == DType::u8 || got.dtype == DType::u16;
  const int last = got.channels - 1;
  for (int x = 0; x < got.width; ++x) {
    // A colour is a quotient by its alpha, so where that nearly vanishes the two share an error
    // that is large and that nobody sees. Rounding to integers parts them again.
    const auto coverage = [&](const ConstView& image) {
      return by_alpha ? std::clamp(image.at(x, y, last) / top, 0.0, 1.0) : 1;
    };
    const double seen = coverage(expected);
    const double got_seen = saturates ? seen : coverage(got);
    for (int c = 0; c <= last; ++c) {
      const int index = x * got.channels + c;
      Number ours = complex_at(got.row(y), got.dtype, index);
      Number wanted = complex_at(expected.row(y), expected.dtype, index);
      if (saturates) wanted.real = std::clamp(wanted.real, 0.0, top);
      if (by_alpha && c < last) ours.real *= got_seen, wanted.real *= seen;
      include(difference, ours, wanted);
    }
  }
}

/// An entry that only one of them stores is compared with zero.
void compare_sparse_row(const ConstCsrView& got, const ConstCsrView& expected, int row,
                        Difference& difference) {
  int i = got.offsets[row];
  int j = expected.offsets[row];
  while (i < got.offsets[row + 1] || j < expected.offsets[row + 1]) {
    const int ours = i < got.offsets[row + 1] ? got.columns[i] : got.cols;
    const int theirs = j < expected.offsets[row + 1] ? expected.columns[j] : got.cols;
    include(difference, ours <= theirs ? complex_at(got.values, got.dtype, i++) : Number{},
            theirs <= ours ? complex_at(expected.values, expected.dtype, j++) : Number{});
  }
}

bool has_valid_offsets(const ConstCsrView& matrix) {
  return matrix.offsets[0] == 0 && matrix.offsets[matrix.rows] == matrix.entries &&
         std::is_sorted(matrix.offsets, matrix.offsets + matrix.rows + 1);
}

}  // namespace

Difference difference_between(const Value& got, const Value& expected) {
  const Shape& shape = got.shape();
  const Shape& other = expected.shape();
  const bool sparse = shape.kind == Kind::sparse;
  const ConstStorage ours = got.host();
  const ConstStorage theirs = expected.host();
  if (!shape.has_grid_of(other) || shape.channels != other.channels ||
      sparse != (other.kind == Kind::sparse) || (sparse && !has_valid_offsets(ours.csr()))) {
    return {.largest = kInfinity, .scale = 1};
  }

  Difference total{.same_size = true};
  std::mutex mutex;
  const bool by_alpha = got.facts().alpha == Alpha::straight;
  const int rows = shape.rows * shape.grids();
  const double row_cost = 8.0 * static_cast<double>(shape.samples()) / std::max(rows, 1);
  for_each_band(rows, row_cost, [&](int first, int end) {
    Difference part;
    for (int y = first; y < end; ++y) {
      if (sparse) {
        compare_sparse_row(ours.csr(), theirs.csr(), y, part);
      } else {
        compare_dense_row(ours.view(), theirs.view(), y, by_alpha, part);
      }
    }
    const std::scoped_lock lock(mutex);
    total.largest = std::max(total.largest, part.largest);
    total.scale = std::max(total.scale, part.scale);
  });
  if (shape.dtype == DType::u8 || shape.dtype == DType::u16) total.scale = full_scale(shape.dtype);
  return total;
}

double error_of(const Operation& operation, const Trial& trial, const Tolerance& tolerance) {
  if (trial.results.size() != trial.expected.size()) return kInfinity;
  return operation.error ? operation.error(trial) : numeric_error(trial, tolerance);
}

double numeric_error(const Trial& trial, const Tolerance& tolerance) {
  // A result that cancels to nearly nothing still carries the rounding of its terms.
  double input_scale = 0;
  for (const Value& input : trial.inputs) {
    if (is_integer(input.shape().dtype)) continue;
    input_scale = std::max(input_scale, difference_between(input, input).scale);
  }
  double error = 0;
  for (std::size_t i = 0; i < trial.results.size(); ++i) {
    Difference difference = difference_between(trial.results[i], trial.expected[i]);
    const DType dtype = trial.results[i].shape().dtype;
    if (dtype == DType::u8 || dtype == DType::u16) {
      // Two rounded results differ by a whole level when the true value is close to a half.
      const bool unrounded = trial.expected[i].shape().dtype == DType::f64;
      const double rounding = unrounded ? 0.5 : tolerance.single > 0 ? 1 : 0;
      difference.largest = std::max(difference.largest - rounding, 0.0);
    } else {
      difference.scale = std::max(difference.scale, input_scale);
    }
    error = std::max(error, difference.share());
  }
  return error;
}

}  // namespace warplight
