#pragma once

#include <string_view>

#include <cuda_runtime_api.h>

#include "compute/core/handles.hpp"

namespace warplight::cuda {

/// Throws unless `status` is success: OutOfDeviceMemory, or an Error that starts with `doing`.
void check(cudaError_t status, std::string_view doing);

/// For code that may not throw: makes an error that ends all work on the GPU known to fault().
void note_if_fatal(cudaError_t status, std::string_view doing);

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;

Event make_event(unsigned flags = cudaEventDefault);
double ms_between(const Event& from, const Event& to);

}  // namespace warplight::cuda
