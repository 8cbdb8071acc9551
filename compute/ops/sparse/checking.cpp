#include "compute/ops/sparse/checking.hpp"

#include "compute/core/value/noise.hpp"
#include "compute/ops/sparse/assembly/candidates.hpp"

namespace warplight::ops {
namespace {

using ElementAt = std::function<ComplexNumber<double>(int, int)>;

void store_non_zeros(int rows, int cols, const ElementAt& value,
                     const std::function<CsrView(std::int64_t)>& make) {
  std::vector<int> offsets = {0};
  std::vector<Candidate> entries;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < cols; ++column) {
      const Candidate entry{column, value(row, column)};
      if (entry.is_kept()) entries.push_back(entry);
    }
    offsets.push_back(static_cast<int>(entries.size()));
  }
  const CsrView out = make(offsets.back());
  std::ranges::copy(offsets, out.offsets);
  for (int i = 0; i < out.entries; ++i) set_entry(out, i, entries[i]);
}

Value noise_matrix(const NoiseMatrix& matrix, DType dtype, std::uint64_t seed) {
  Value dense = noise_of(Shape::matrix(dtype, matrix.rows, matrix.cols), seed);
  if (!matrix.density) return dense;
  const ConstView noise = dense.host().view();
  const auto thinned = [&](int row, int column) {
    const double share = row == 2 && *matrix.density > 0 ? 1 : row % 7 == 5 ? 0 : *matrix.density;
    const bool exists =
        hashed_fraction(seed + 100, std::uint64_t{1} * row * matrix.cols + column) < share;
    return exists ? element_of(noise, row, column) : ComplexNumber<double>{};
  };
  Storage storage;
  store_non_zeros(matrix.rows, matrix.cols, thinned, [&](std::int64_t entries) {
    storage = Storage::allocate(Shape::sparse(dtype, matrix.rows, matrix.cols, entries));
    return storage.csr();
  });
  return Value(std::move(storage), dense.facts());
}

}  // namespace

TestCases sparse_cases(const std::vector<std::vector<NoiseMatrix>>& inputs,
                       const std::string& settings) {
  return [=] {
    CaseList cases;
    for (const std::vector<NoiseMatrix>& matrices : inputs) {
      for (const DType dtype : kNumberTypes) {
        cases.push_back({settings, [=] {
                           std::vector<Value> values;
                           values.reserve(matrices.size());
                           for (const NoiseMatrix& matrix : matrices) {
                             values.push_back(noise_matrix(matrix, dtype, values.size() + 1));
                           }
                           return values;
                         }});
      }
    }
    return cases;
  };
}

TestCases same_size_cases(const std::vector<Kind>& kinds, const std::string& settings) {
  std::vector<std::vector<NoiseMatrix>> inputs;
  for (const NoiseMatrix& size : {NoiseMatrix{1, 1, 1},
                                  {5, 4, 0},
                                  {1, 64, 0.5},
                                  {41, 1, 0.5},
                                  {33, 31, 0.3},
                                  {150, 261, 0.1}}) {
    std::vector<NoiseMatrix>& matrices = inputs.emplace_back();
    for (const Kind kind : kinds) {
      matrices.push_back(
          {size.rows, size.cols, kind == Kind::sparse ? size.density : std::nullopt});
    }
  }
  return sparse_cases(inputs, settings);
}

PlainMatrix::PlainMatrix(const ConstStorage& matrix)
    : cols_(matrix.shape().cols), elements_(cols_ * matrix.shape().rows) {
  const DType dtype = matrix.shape().dtype;
  if (matrix.shape().kind != Kind::sparse) {
    for (std::ptrdiff_t i = 0; i < std::ssize(elements_); ++i) {
      elements_[i] = complex_at(matrix.view().data, dtype, i);
    }
    return;
  }
  const ConstCsrView csr = matrix.csr();
  for (int row = 0; row < csr.rows; ++row) {
    for (int i = csr.offsets[row]; i < csr.offsets[row + 1]; ++i) {
      elements_[row * cols_ + csr.columns[i]] = complex_at(csr.values, dtype, i);
    }
  }
}

void make_reference(Call& call, Kind kind, int rows, int cols, const ElementAt& value) {
  const DType dtype = is_complex(call.shape().dtype) ? DType::c128 : DType::f64;
  if (kind == Kind::matrix) {
    return set_each_element(call.make(0, {Shape::matrix(dtype, rows, cols)}).view(), value);
  }
  store_non_zeros(rows, cols, value, [&](std::int64_t entries) {
    return call.make(0, {Shape::sparse(dtype, rows, cols, entries)}).csr();
  });
}

}  // namespace warplight::ops
