#pragma once

// What the cases and references of sparse operations share.

#include "compute/ops/matrix/layouts.hpp"

namespace warplight::ops {

/// A matrix of noise for a case. With a `density`, it is sparse, has about that share of its
/// elements, and unless that is 0, also some empty rows and a full one.
struct NoiseMatrix {
  int rows;
  int cols;
  std::optional<double> density;
};

/// A case for each list of inputs, in each type.
TestCases sparse_cases(const std::vector<std::vector<NoiseMatrix>>& inputs,
                       const std::string& settings = "");

/// Awkward sizes for an operation on one matrix or two of one size, each sparse or dense.
TestCases same_size_cases(const std::vector<Kind>& kinds, const std::string& settings = "");

/// A host matrix, sparse or dense, as a table of complex numbers.
class PlainMatrix {
 public:
  explicit PlainMatrix(const ConstStorage& matrix);

  ComplexNumber<double> operator()(int row, int column) const {
    return elements_[row * cols_ + column];
  }

 private:
  std::size_t cols_;
  std::vector<ComplexNumber<double>> elements_;
};

/// Gives a reference its result, in f64 or c128, with the elements `value(row, column)`.
void make_reference(Call& call, Kind kind, int rows, int cols,
                    const std::function<ComplexNumber<double>(int, int)>& value);

}  // namespace warplight::ops
