#include "compute/cuda/status.hpp"

#include "compute/core/error.hpp"

namespace warplight::cuda {

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // Or the next launch would be blamed for it.
  if (status == cudaErrorMemoryAllocation) throw OutOfDeviceMemory("{}: out of GPU memory", doing);
  const char* cure = "";
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
    cure = "; this build is for another card: remove the build folder and build on this machine";
  }
  throw Error("{}: {} (CUDA error {}){}", doing, cudaGetErrorString(status),
              static_cast<int>(status), cure);
}

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  return Event(event);
}

}  // namespace warplight::cuda
