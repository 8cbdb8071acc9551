#include "compute/cuda/libraries/cublas.hpp"

#include "compute/cuda/libraries/vendor_types.hpp"
#include "compute/ops/matrix/matmul/kernels.hpp"

namespace warplight::ops {

// cuBLAS reads matrices column by column, and so sees the transpose of each of ours. It is
// therefore asked for Cᵀ = Bᵀ·Aᵀ.
void multiply_with_cublas(cuda::Queue& queue, const Product& product, Precision precision) {
  const cuda::Cublas& cublas = cuda::Gpu::of(queue).attachment<cuda::Cublas>();
  const Cost cost = product.cost();
  const bool is_double = cost.arithmetic == DType::f64;
  const cublasComputeType_t arithmetic = is_double ? CUBLAS_COMPUTE_64F
                                         : precision == Precision::tf32
                                             ? CUBLAS_COMPUTE_32F_FAST_TF32
                                             : CUBLAS_COMPUTE_32F;
  const cudaDataType c_type = cuda::vendor_type(product.c.dtype);
  cudaDataType factor_type = c_type;
  ConstView a = product.a;
  ConstView b = product.b;
  const bool is_half = precision == Precision::f16 || precision == Precision::bf16;
  if (is_half) {
    factor_type = precision == Precision::f16 ? CUDA_R_16F : CUDA_R_16BF;
    const RoundedFactors factors = launch_round_factors(queue, product, precision);
    a = factors.a.numbers;
    b = factors.b_transposed.numbers;
  }

  // A call takes a fraction of a second even on a small card, so that the work can be stopped.
  const double terms_per_call = is_double ? 8e10 : 8e11;
  const double fitting = lesser<double>(terms_per_call / product.terms_per_row(), product.rows());
  const int band = round_up(static_cast<int>(fitting) + 1, 128);
  queue.timed({"cublasGemmEx", cost}, [&] {
    for (int first = 0; first < product.rows(); first += band) {
      if (first > 0) queue.checkpoint();
      cublas.check(cublas.gemm(
          cublas.handle(), is_half ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, product.columns(),
          lesser(band, product.rows() - first), product.depth(), cuda::vendor_one(product.c.dtype),
          b.data, factor_type, b.stride / size_of(b.dtype), a.row(first), factor_type,
          a.stride / size_of(a.dtype), cuda::vendor_zero(), product.c.row(first), c_type,
          product.columns(), arithmetic, CUBLAS_GEMM_DEFAULT));
    }
  });
}

}  // namespace warplight::ops
