#include "compute/ops/solver/checking.hpp"

#include <algorithm>
#include <numeric>

#include "compute/core/parallel/parallel.hpp"
#include "compute/core/value/complex.hpp"
#include "compute/core/value/noise.hpp"

namespace warplight::ops::solver {
namespace {

/// `reach` bands on each side of the diagonal, and with `has_border` a full last row and column.
Value dominant_bands(int side, int reach, bool has_border, bool symmetric) {
  std::vector<int> offsets = {0};
  std::vector<int> columns;
  std::vector<double> values;
  for (int row = 0; row < side; ++row) {
    double others = 0;
    std::size_t diagonal = 0;
    const auto add = [&](int column) {
      if (column == row) diagonal = values.size();
      columns.push_back(column);
      values.push_back(symmetric ? noise_at(lesser(row, column), greater(row, column))
                                 : noise_at(row, column));
      others += std::abs(values.back());
    };
    const int end = has_border ? side - 1 : side;
    if (row == end) {
      for (int column = 0; column < end; ++column) add(column);
    } else {
      // Gaps between the bands make an incomplete factorisation differ from a complete one.
      for (int band = -reach; band <= reach; ++band) {
        const int column = row + band * std::abs(band);
        if (column >= 0 && column < end) add(column);
      }
    }
    if (has_border) add(end);
    values[diagonal] = others + 0.5;
    offsets.push_back(static_cast<int>(values.size()));
  }
  const Storage storage = Storage::allocate(Shape::sparse(DType::f64, side, side, offsets.back()));
  std::ranges::copy(offsets, storage.csr().offsets);
  std::ranges::copy(columns, storage.csr().columns);
  std::ranges::copy(values, reinterpret_cast<double*>(storage.csr().values));
  return Value(storage);
}

/// Turns each element by an angle, which changes no modulus.
Value with_phases(const Value& real, bool is_hermitian) {
  const ConstCsrView from = real.host().csr();
  const Storage storage = Storage::allocate(real.shape().with_dtype(DType::c128));
  const CsrView to = storage.csr();
  std::copy_n(from.offsets, from.rows + 1, to.offsets);
  std::copy_n(from.columns, from.entries, to.columns);
  for (int row = 0; row < from.rows; ++row) {
    for (int entry = from.offsets[row]; entry < from.offsets[row + 1]; ++entry) {
      const int column = from.columns[entry];
      const double angle =
          2 * (noise_at(row, column, 5) - (is_hermitian ? noise_at(column, row, 5) : 0));
      const auto size = number_at<double>(from.values, from.dtype, entry);
      set_complex(to.values, to.dtype, entry, {size * std::cos(angle), size * std::sin(angle)});
    }
  }
  return Value(storage);
}

Elements held(const Elements& matrix) {
  return elements_of(
      dense_matrix_with(Shape::matrix(DType::f64, matrix.rows, matrix.cols), matrix.at));
}

}  // namespace

double noise_at(int row, int column, std::uint64_t seed) {
  return 2 * hashed_fraction(seed, (static_cast<std::uint64_t>(row) << 32) + column) - 1;
}

Value dense_matrix_with(const Shape& shape, const ElementFunction& element) {
  const Storage storage = Storage::allocate(shape);
  const View view = storage.view();
  for_each_band(shape.rows, 10.0 * shape.cols, [&](int first, int end) {
    for (int row = first; row < end; ++row) {
      for (int column = 0; column < shape.cols; ++column) {
        view.set(column, row, 0, element(row, column));
      }
    }
  });
  return Value(storage, {.role = Role::measurement});
}

Value symmetric_noise(DType dtype, int side, double shift) {
  return dense_matrix_with(Shape::matrix(dtype, side, side), [=](int row, int column) {
    return noise_at(lesser(row, column), greater(row, column)) + (row == column ? shift : 0);
  });
}

TestCases square_cases(const std::function<std::vector<Value>(DType, int)>& make) {
  const auto cases_in = [&](DType dtype) {
    return each_with_each({""}, {1, 2, 31, 33, 64, 150}, std::bind_front(make, dtype));
  };
  return cases_in(DType::f32) + cases_in(DType::f64);
}

TestCases sparse_system_cases(const std::vector<std::string>& settings, bool symmetric,
                              bool with_complex) {
  struct System {
    int side;
    int reach;
    bool has_border;
    DType dtype = DType::f64;
  };
  const auto make = [=](const System& system) {
    std::vector inputs = {dominant_bands(system.side, system.reach, system.has_border, symmetric)};
    if (is_complex(system.dtype)) inputs[0] = with_phases(inputs[0], symmetric);
    if (system.side != 33)
      inputs.push_back(noise_of(Shape::matrix(system.dtype, system.side, 1), 2));
    return inputs;
  };
  TestCases real =
      each_with_each(settings, {System{1, 0, false}, {33, 2, false}, {515, 12, true}}, make);
  if (!with_complex) return real;
  return real + each_with_each(settings,
                               {System{33, 2, false, DType::c128}, {130, 4, true, DType::c128}},
                               make);
}

Elements Elements::transposed() const {
  return {cols, rows, [own = at](int row, int column) { return own(column, row); }};
}

double Elements::largest() const {
  double found = 0;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < cols; ++column) {
      const double value = at(row, column);
      found = greater(found, std::isnan(value) ? HUGE_VAL : std::abs(value));
    }
  }
  return found;
}

Elements elements_of(const Value& dense) {
  return {
      dense.shape().rows, dense.shape().cols,
      [dense, view = dense.host().view()](int row, int column) { return view.at(column, row); }};
}

Elements diagonal_of(const Value& column) {
  const Elements entries = elements_of(column);
  return {entries.rows, entries.rows,
          [entries](int i, int j) { return i == j ? entries.at(i, 0) : 0; }};
}

Elements operator*(const Elements& a, const Elements& b) {
  if (a.cols != b.rows) return {1, 1, [](int, int) { return HUGE_VAL; }};
  const Value left = dense_matrix_with(Shape::matrix(DType::f64, a.rows, a.cols), a.at);
  const Value right =
      dense_matrix_with(Shape::matrix(DType::f64, b.cols, b.rows), b.transposed().at);
  const ConstView rows = left.host().view();
  const ConstView columns = right.host().view();
  return held({a.rows, b.cols, [&](int row, int column) {
                 const double* terms = rows.row<double>(row);
                 return std::inner_product(terms, terms + a.cols, columns.row<double>(column), 0.0);
               }});
}

double mismatch(const Elements& got, const Elements& expected) {
  if (got.rows != expected.rows || got.cols != expected.cols) return HUGE_VAL;
  const Elements difference{got.rows, got.cols,
                            [&](int i, int j) { return got.at(i, j) - expected.at(i, j); }};
  const double scale = expected.largest();
  return difference.largest() / (scale > 0 && std::isfinite(scale) ? scale : 1);
}

double skewness(const Elements& q) {
  return mismatch(q.transposed() * q, {q.cols, q.cols, [](int i, int j) { return i == j; }});
}

double above_diagonal(const Elements& matrix) {
  return Elements{matrix.rows, matrix.cols,
                  [&](int i, int j) { return i < j ? matrix.at(i, j) : 0; }}
      .largest();
}

Elements parts_of(const Value& dense) {
  const DType dtype = dense.shape().dtype;
  return {dense.shape().rows, 2 * dense.shape().cols,
          [dtype, data = dense.host()](int row, int column) {
            const auto [real, imag] = complex_at(data.view().row(row), dtype, column / 2);
            return column % 2 == 0 ? real : imag;
          }};
}

double sparse_residual(const Trial& trial) {
  const ConstCsrView a = trial.inputs[0].host().csr();
  const auto first_of = [](const Value& vectors, int row) {
    return complex_at(vectors.host().view().row(row), vectors.shape().dtype, 0);
  };
  double misfit = 0;
  double size = 0;
  for (int row = 0; row < a.rows; ++row) {
    ComplexNumber<double> product{};
    ComplexNumber<double> b{};
    for (int entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const ComplexNumber<double> value = complex_at(a.values, a.dtype, entry);
      product += value * first_of(trial.results[0], a.columns[entry]);
      b += value;
    }
    if (trial.inputs.size() > 1) b = first_of(trial.inputs[1], row);
    misfit = std::hypot(misfit, modulus_of(b - product));
    size = std::hypot(size, modulus_of(b));
  }
  return misfit / size;
}

}  // namespace warplight::ops::solver
