#pragma once

#include <cusparse.h>

#include "compute/cuda/libraries/library.hpp"
#include "compute/cuda/stream/gpu.hpp"

namespace warplight::cuda {

/// cuSPARSE, working in one stream. Get it with Gpu::attachment. The descriptors that it makes
/// last until the step ends.
class Cusparse {
  // NOLINTNEXTLINE(readability-identifier-naming): WARPLIGHT_IMPORT expects this name
  Library library{"cuSPARSE", "cusparse", CUSPARSE_VER_MAJOR};

 public:
  explicit Cusparse(Gpu& gpu);

  cusparseHandle_t handle() const { return handle_.get(); }
  /// Throws unless `status` is success.
  void check(cusparseStatus_t status) const;

  cusparseSpMatDescr_t describe(const ConstCsrView& matrix) const;
  /// The transpose of a matrix is the same memory, read column by column.
  cusparseDnMatDescr_t describe(const ConstView& matrix, bool transposed) const;
  cusparseDnVecDescr_t describe_vector(const ConstView& column) const;
  cusparseSpGEMMDescr_t start_spgemm() const;

  WARPLIGHT_IMPORT(size_of, cusparseSpMatGetSize);
  WARPLIGHT_IMPORT(set_arrays, cusparseCsrSetPointers);
  WARPLIGHT_IMPORT(spmv_room, cusparseSpMV_bufferSize);
  WARPLIGHT_IMPORT(spmv, cusparseSpMV);
  WARPLIGHT_IMPORT(spmm_room, cusparseSpMM_bufferSize);
  WARPLIGHT_IMPORT(spmm, cusparseSpMM);
  WARPLIGHT_IMPORT(spgemm_estimate, cusparseSpGEMM_workEstimation);
  WARPLIGHT_IMPORT(spgemm_compute, cusparseSpGEMM_compute);
  WARPLIGHT_IMPORT(spgemm_copy, cusparseSpGEMM_copy);
  WARPLIGHT_IMPORT(transpose_room, cusparseCsr2cscEx2_bufferSize);
  WARPLIGHT_IMPORT(transpose, cusparseCsr2cscEx2);

 private:
  template <class Descriptor, class Destroy>
  Descriptor* kept(Descriptor* descriptor, Destroy destroy) const;

  Gpu& gpu_;
  std::shared_ptr<cusparseContext> handle_;
};

}  // namespace warplight::cuda
