#include "compute/cuda/libraries/cusparse.hpp"

#include "compute/core/error.hpp"
#include "compute/cuda/libraries/installed.hpp"
#include "compute/cuda/libraries/vendor_types.hpp"

namespace warplight::cuda {

bool has_cusparse() {
  static const bool exists = Library::exists("cusparse", CUSPARSE_VER_MAJOR);
  return exists;
}

Cusparse::Cusparse(Gpu& gpu) : gpu_(gpu) {
  const WARPLIGHT_IMPORT(create, cusparseCreate);
  const WARPLIGHT_IMPORT(set_stream, cusparseSetStream);
  const WARPLIGHT_IMPORT(destroy, cusparseDestroy);
  cusparseHandle_t made = nullptr;
  check(create(&made));
  handle_.reset(made, destroy);
  check(set_stream(made, gpu.stream()));
}

void Cusparse::check(cusparseStatus_t status) const {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  if (status == CUSPARSE_STATUS_ALLOC_FAILED || status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES) {
    throw OutOfDeviceMemory("the work is too large for cuSPARSE on this GPU");
  }
  const WARPLIGHT_IMPORT(text_of, cusparseGetErrorString);
  throw Error("cuSPARSE failed: {}; try another variant", text_of(status));
}

template <class Descriptor, class Destroy>
Descriptor* Cusparse::kept(Descriptor* descriptor, Destroy destroy) const {
  gpu_.retain(std::shared_ptr<Descriptor>(descriptor, destroy));
  return descriptor;
}

cusparseSpMatDescr_t Cusparse::describe(const ConstCsrView& matrix) const {
  const WARPLIGHT_IMPORT(create, cusparseCreateCsr);
  const WARPLIGHT_IMPORT(destroy, cusparseDestroySpMat);
  cusparseSpMatDescr_t descriptor = nullptr;
  check(create(&descriptor, matrix.rows, matrix.cols, matrix.entries,
               const_cast<int*>(matrix.offsets), const_cast<int*>(matrix.columns),
               const_cast<std::byte*>(matrix.values), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
               CUSPARSE_INDEX_BASE_ZERO, vendor_type(matrix.dtype)));
  return kept(descriptor, destroy);
}

cusparseDnMatDescr_t Cusparse::describe(const ConstView& matrix, bool transposed) const {
  const WARPLIGHT_IMPORT(create, cusparseCreateDnMat);
  const WARPLIGHT_IMPORT(destroy, cusparseDestroyDnMat);
  cusparseDnMatDescr_t descriptor = nullptr;
  check(create(&descriptor, transposed ? matrix.width : matrix.height,
               transposed ? matrix.height : matrix.width, matrix.width,
               const_cast<std::byte*>(matrix.data), vendor_type(matrix.dtype),
               transposed ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW));
  return kept(descriptor, destroy);
}

cusparseDnVecDescr_t Cusparse::describe_vector(const ConstView& column) const {
  const WARPLIGHT_IMPORT(create, cusparseCreateDnVec);
  const WARPLIGHT_IMPORT(destroy, cusparseDestroyDnVec);
  cusparseDnVecDescr_t descriptor = nullptr;
  check(create(&descriptor, column.samples(), const_cast<std::byte*>(column.data),
               vendor_type(column.dtype)));
  return kept(descriptor, destroy);
}

cusparseSpGEMMDescr_t Cusparse::start_spgemm() const {
  const WARPLIGHT_IMPORT(create, cusparseSpGEMM_createDescr);
  const WARPLIGHT_IMPORT(destroy, cusparseSpGEMM_destroyDescr);
  cusparseSpGEMMDescr_t descriptor = nullptr;
  check(create(&descriptor));
  return kept(descriptor, destroy);
}

}  // namespace warplight::cuda
