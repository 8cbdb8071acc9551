#pragma once

#include <memory>
#include <string_view>

#include <cuda_runtime_api.h>

namespace warplight::cuda {

/// Throws unless `status` is success: OutOfDeviceMemory, or an Error that starts with `doing`.
void check(cudaError_t status, std::string_view doing);

/// For code that may not throw: makes an error that ends all work on the GPU known to fault().
void note_if_fatal(cudaError_t status, std::string_view doing);

/// Owns a runtime handle. Errors on release are dropped: after a fault every call fails.
template <class Handle, auto Release>
struct Releaser {
  void operator()(Handle handle) const { static_cast<void>(Release(handle)); }
};

template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Handle, Release>>;

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;

Event make_event(unsigned flags = cudaEventDefault);

}  // namespace warplight::cuda
