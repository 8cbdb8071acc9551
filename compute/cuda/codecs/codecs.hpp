#pragma once

// The functions behind those of a Gpu that decode and encode.

#include "compute/core/codecs.hpp"
#include "compute/cuda/stream/gpu.hpp"

namespace warplight::cuda {

/// Queues the conversion of a picture on the GPU, untimed, into new memory.
Storage rgb_on_gpu(Gpu& gpu, const YuvPicture& picture);

/// Whether WARPLIGHT_GPU_CODECS allows them.
bool uses_codecs();

}  // namespace warplight::cuda
