#include "compute/cuda/libraries/cublas.hpp"

#include "compute/core/error.hpp"
#include "compute/cuda/libraries/installed.hpp"

namespace warplight::cuda {

bool has_cublas() {
  static const bool exists = Library::exists("cublas", CUBLAS_VER_MAJOR);
  return exists;
}

Cublas::Cublas(Gpu& gpu) {
  const WARPLIGHT_IMPORT(create, cublasCreate);
  const WARPLIGHT_IMPORT(set_stream, cublasSetStream);
  const WARPLIGHT_IMPORT(destroy, cublasDestroy);
  cublasHandle_t made = nullptr;
  check(create(&made));
  handle_.reset(made, destroy);
  check(set_stream(made, gpu.stream()));
}

void Cublas::check(cublasStatus_t status) const {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw OutOfDeviceMemory("cuBLAS ran out of GPU memory");
  const WARPLIGHT_IMPORT(text_of, cublasGetStatusString);
  throw Error("cuBLAS failed: {}; try another variant", text_of(status));
}

}  // namespace warplight::cuda
