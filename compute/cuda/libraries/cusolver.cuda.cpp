#include "compute/cuda/libraries/cusolver.hpp"

#include "compute/core/error.hpp"
#include "compute/cuda/libraries/installed.hpp"

namespace warplight::cuda {

bool has_cusolver() {
  // cuSOLVER needs the other two, and the loader may not know the folder in which we find them.
  static const bool exists =
      has_cublas() && has_cusparse() && Library::exists("cusolver", CUSOLVER_VER_MAJOR);
  return exists;
}

Cusolver::Cusolver(Gpu& gpu) {
  const WARPLIGHT_IMPORT(create, cusolverDnCreate);
  const WARPLIGHT_IMPORT(destroy, cusolverDnDestroy);
  const WARPLIGHT_IMPORT(set_stream, cusolverDnSetStream);
  cusolverDnHandle_t handle = nullptr;
  check(create(&handle));
  handle_.reset(handle, destroy);
  check(set_stream(handle, gpu.stream()));

  const WARPLIGHT_IMPORT(create_options, cusolverDnCreateParams);
  const WARPLIGHT_IMPORT(destroy_options, cusolverDnDestroyParams);
  cusolverDnParams_t options = nullptr;
  check(create_options(&options));
  options_.reset(options, destroy_options);
}

void Cusolver::check(cusolverStatus_t status) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  if (status == CUSOLVER_STATUS_ALLOC_FAILED) {
    throw OutOfDeviceMemory("cuSOLVER ran out of GPU memory");
  }
  throw Error("cuSOLVER failed with status {}; try variant=cpu", static_cast<int>(status));
}

}  // namespace warplight::cuda
