#include "compute/cuda/stream/status.hpp"

#include "compute/core/error.hpp"
#include "compute/cuda/stream/fault.hpp"

namespace warplight::cuda {
namespace {

bool ends_the_context(cudaError_t status) {
  switch (status) {
    case cudaErrorECCUncorrectable:
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure: return true;
    default: return false;
  }
}

std::string message_for(cudaError_t status, std::string_view doing) {
  return fmt::format("{}: {} (CUDA error {})", doing, cudaGetErrorString(status),
                     static_cast<int>(status));
}

}  // namespace

void note_if_fatal(cudaError_t status, std::string_view doing) {
  if (ends_the_context(status)) note_fault(message_for(status, doing));
}

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // Or the next launch would be blamed for it.
  if (status == cudaErrorMemoryAllocation) throw OutOfDeviceMemory("{}: out of GPU memory", doing);
  note_if_fatal(status, doing);
  const char* cure = "";
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
    cure = "; this build is for another card: remove the build folder and build on this machine";
  }
  throw Error("{}{}", message_for(status, doing), cure);
}

double ms_between(const Event& from, const Event& to) {
  float ms = 0;
  check(cudaEventElapsedTime(&ms, from.get(), to.get()), "timing a kernel");
  return ms;
}

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  return Event(event);
}

}  // namespace warplight::cuda
