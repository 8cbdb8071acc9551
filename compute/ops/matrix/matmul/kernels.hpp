#pragma once

#include <string>

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// C = A·B, for three matrices of one type.
struct Product {
  ConstView a;
  ConstView b;
  View c;

  WARPLIGHT_PORTABLE int rows() const { return c.height; }
  WARPLIGHT_PORTABLE int columns() const { return c.width; }
  /// The number of terms in each element's sum.
  WARPLIGHT_PORTABLE int depth() const { return a.width; }

  /// The product that makes `count` rows of C, from row `first`.
  Product band(int first, int count) const {
    return {a.band(first, count), b, c.band(first, count)};
  }

  double terms_per_row() const { return static_cast<double>(columns()) * depth(); }

  Cost cost() const {
    return {
        .bytes = a.bytes() + b.bytes() + c.bytes(),
        .flops = (is_complex(c.dtype) ? 8 : 2) * terms_per_row() * rows(),
        .arithmetic = c.dtype == DType::f64 || c.dtype == DType::c128 ? DType::f64 : DType::f32};
  }
};

/// What the factors are rounded to. All but `full` give f32.
enum class Precision : std::uint8_t { full, f32, tf32, f16, bf16, fp8, int8 };

/// These have so little range that each row of A and each column of B gets a scale of its own.
WARPLIGHT_PORTABLE constexpr bool is_scaled(Precision precision) {
  return precision >= Precision::fp8;
}
WARPLIGHT_PORTABLE constexpr int bytes_of(Precision format) {
  return format == Precision::tf32 ? 4 : is_scaled(format) ? 1 : 2;
}

/// What tensor cores add up in.
template <Precision Format>
using SumOf = std::conditional_t<Format == Precision::int8, int, float>;

/// Calls `work` with a tensor core's format as a constant.
template <class Work>
auto with_format(Precision format, const Work& work) {
  if (format == Precision::tf32) return work(std::integral_constant<Precision, Precision::tf32>{});
  if (format == Precision::f16) return work(std::integral_constant<Precision, Precision::f16>{});
  if (format == Precision::bf16) return work(std::integral_constant<Precision, Precision::bf16>{});
  if (format == Precision::fp8) return work(std::integral_constant<Precision, Precision::fp8>{});
  return work(std::integral_constant<Precision, Precision::int8>{});
}

// These take real and complex matrices.
void launch_matmul_naive(cuda::Queue& queue, const Product& product);
void launch_matmul_coalesced(cuda::Queue& queue, const Product& product);
void launch_matmul_shared(cuda::Queue& queue, const Product& product);
/// For a product with one row or one column.
void launch_matmul_vector(cuda::Queue& queue, const Product& product);

// These take real ones.
void launch_matmul_registers(cuda::Queue& queue, const Product& product);
void launch_matmul_tuned(cuda::Queue& queue, const Product& product);

// These take f32 matrices, and a precision past f32.

/// A, or B transposed, in a tensor core's format. Its rows are filled up with zeros to a multiple
/// of 64 terms.
struct RoundedFactor {
  ConstView numbers;
  const float* scales = nullptr;  ///< Of each row, if the format has them.

  /// Past the last row, it is that one's.
  WARPLIGHT_PORTABLE float scale_of(int row) const {
    return scales[lesser(row, numbers.height - 1)];
  }
};

struct RoundedFactors {
  RoundedFactor a;
  RoundedFactor b_transposed;
};

RoundedFactors launch_round_factors(cuda::Queue& queue, const Product& product,
                                    Precision precision);
void launch_matmul_tensor(cuda::Queue& queue, const Product& product, Precision precision);
/// Only for compute capability 9.0.
void launch_matmul_wgmma(cuda::Queue& queue, const Product& product, Precision precision);

void multiply_with_cublas(cuda::Queue& queue, const Product& product, Precision precision);

/// Some elements of a real product, beside the same ones summed in f64.
struct Probes {
  static constexpr int kMost = 256;

  double found[kMost];
  double exact[kMost];

  static int count(const Product& product) {
    return static_cast<int>(lesser<std::int64_t>(product.c.samples(), kMost));
  }

  struct Position {
    int row;
    int column;
  };

  /// Steps of a large prime scatter the probes over the result.
  static WARPLIGHT_PORTABLE Position position(const Product& product, int probe) {
    const std::int64_t index = probe * std::int64_t{2'654'435'761} % product.c.samples();
    return {static_cast<int>(index / product.columns()),
            static_cast<int>(index % product.columns())};
  }
};

/// Waits for the result. The factors may be of a wider type than the product.
Probes probe_product(cuda::Queue& queue, const Product& product);

void multiply_with_openblas(const Product& product);

/// The processor family whose kernels OpenBLAS is using, such as "Haswell".
std::string openblas_core();

}  // namespace warplight::ops
