#pragma once

#include <cublas_v2.h>

#include "compute/cuda/libraries/library.hpp"
#include "compute/cuda/stream/gpu.hpp"

namespace warplight::cuda {

/// cuBLAS, working in one stream. Get it with Gpu::attachment.
class Cublas {
  Library library{"cuBLAS", "cublas", CUBLAS_VER_MAJOR};  // NOLINT(readability-identifier-naming)

 public:
  explicit Cublas(Gpu& gpu);

  cublasHandle_t handle() const { return handle_.get(); }
  /// Throws unless `status` is success.
  void check(cublasStatus_t status) const;

  WARPLIGHT_IMPORT(gemm, cublasGemmEx_64);

 private:
  std::shared_ptr<cublasContext> handle_;
};

}  // namespace warplight::cuda
