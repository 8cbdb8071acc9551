#pragma once

#include <complex>

#include "compute/core/value/complex.hpp"
#include "compute/io/input.hpp"

namespace warplight::io {

using Complex = std::complex<double>;

/// Calls `work(T{})` with the C++ type of a matrix's elements, real or complex.
template <class Work>
decltype(auto) with_element_type(DType dtype, const Work& work) {
  if (dtype == DType::c64) return work(std::complex<float>{});
  if (dtype == DType::c128) return work(Complex{});
  return with_real_type(dtype, work);
}

/// Some entries of a sparse matrix, in any order. Positions count from 0 and are in range.
struct Entries {
  struct Entry {
    std::int32_t row;
    std::int32_t column;
    double real;
  };

  explicit Entries(DType dtype = DType::f64) : has_imaginary(is_complex(dtype)) {}

  void add(std::int64_t row, std::int64_t column, Complex value) {
    list.push_back({static_cast<int>(row), static_cast<int>(column), value.real()});
    if (has_imaginary) imaginary.push_back(value.imag());
  }

  bool has_imaginary;
  std::vector<Entry> list;
  std::vector<double> imaginary;
};

/// Throws at far more rows or columns than entries. An empty one costs memory, and nothing in a
/// file.
void require_in_proportion(std::int64_t lines, const char* noun, std::int64_t entries);

/// The matrix with the size and type of `shape` and these entries, with duplicates summed.
/// Throws if its rows are out of all proportion to them.
Storage assemble_sparse(const Shape& shape, std::vector<Entries> parts, Input& input);

/// The non-zero elements of a dense matrix.
Value sparse_from(const Value& dense, Input& input);

Value dense_from(const Value& sparse);

}  // namespace warplight::io
