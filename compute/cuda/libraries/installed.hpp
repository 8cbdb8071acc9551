#pragma once

namespace warplight::cuda {

// Whether one of NVIDIA's libraries is installed. Asking loads it, which can take seconds, so a
// variant asks only once it has been chosen. They exist only in a build with CUDA.
bool has_cublas();
bool has_cufft();
bool has_cusolver();
bool has_cusparse();
bool has_nvrtc();

}  // namespace warplight::cuda
