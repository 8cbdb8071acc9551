#pragma once

#include <cusolverDn.h>

#include "compute/cuda/libraries/library.hpp"
#include "compute/cuda/stream/gpu.hpp"

namespace warplight::cuda {

/// cuSOLVER's dense routines, working in one stream. Get it with Gpu::attachment.
class Cusolver {
  // NOLINTNEXTLINE(readability-identifier-naming): WARPLIGHT_IMPORT expects this name
  Library library{"cuSOLVER", "cusolver", CUSOLVER_VER_MAJOR};

 public:
  explicit Cusolver(Gpu& gpu);

  cusolverDnHandle_t handle() const { return handle_.get(); }
  cusolverDnParams_t options() const { return options_.get(); }
  /// Throws unless `status` is success.
  static void check(cusolverStatus_t status);

  WARPLIGHT_IMPORT(potrf_room, cusolverDnXpotrf_bufferSize);
  WARPLIGHT_IMPORT(potrf, cusolverDnXpotrf);
  WARPLIGHT_IMPORT(getrf_room, cusolverDnXgetrf_bufferSize);
  WARPLIGHT_IMPORT(getrf, cusolverDnXgetrf);
  WARPLIGHT_IMPORT(getrs, cusolverDnXgetrs);
  WARPLIGHT_IMPORT(geqrf_room, cusolverDnXgeqrf_bufferSize);
  WARPLIGHT_IMPORT(geqrf, cusolverDnXgeqrf);
  WARPLIGHT_IMPORT(syevd_room, cusolverDnXsyevd_bufferSize);
  WARPLIGHT_IMPORT(syevd, cusolverDnXsyevd);
  WARPLIGHT_IMPORT(gesvd_room, cusolverDnXgesvd_bufferSize);
  WARPLIGHT_IMPORT(gesvd, cusolverDnXgesvd);
  WARPLIGHT_IMPORT(gesvdp_room, cusolverDnXgesvdp_bufferSize);
  WARPLIGHT_IMPORT(gesvdp, cusolverDnXgesvdp);

  // These have no form that takes the type as an argument.
  WARPLIGHT_IMPORT(sorgqr_room, cusolverDnSorgqr_bufferSize);
  WARPLIGHT_IMPORT(sorgqr, cusolverDnSorgqr);
  WARPLIGHT_IMPORT(dorgqr_room, cusolverDnDorgqr_bufferSize);
  WARPLIGHT_IMPORT(dorgqr, cusolverDnDorgqr);
  WARPLIGHT_IMPORT(sormqr_room, cusolverDnSormqr_bufferSize);
  WARPLIGHT_IMPORT(sormqr, cusolverDnSormqr);
  WARPLIGHT_IMPORT(dormqr_room, cusolverDnDormqr_bufferSize);
  WARPLIGHT_IMPORT(dormqr, cusolverDnDormqr);

 private:
  std::shared_ptr<cusolverDnContext> handle_;
  std::shared_ptr<cusolverDnParams> options_;
};

/// The triangular solves that cuSOLVER leaves to cuBLAS. They take the handle of a Cublas.
struct CublasTriangular {
  explicit CublasTriangular(Gpu&) {}

  Library library{"cuBLAS", "cublas", CUBLAS_VER_MAJOR};
  WARPLIGHT_IMPORT(strsm, cublasStrsm);
  WARPLIGHT_IMPORT(dtrsm, cublasDtrsm);
  WARPLIGHT_IMPORT(strsv, cublasStrsv);
  WARPLIGHT_IMPORT(dtrsv, cublasDtrsv);
};

}  // namespace warplight::cuda
