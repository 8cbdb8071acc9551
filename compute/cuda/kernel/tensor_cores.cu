#include "compute/core/parallel/portable.hpp"
#include "compute/cuda/kernel/tensor_cores.cuh"
#include "compute/cuda/kernel/tensor_cores.hpp"

namespace warplight::cuda {

int built_capability_for(int compute_capability) {
#ifdef __CUDA_ARCH_LIST__
  constexpr int kBuiltFor[] = {__CUDA_ARCH_LIST__};
#else
  constexpr int kBuiltFor[] = {0};  // Only nvcc says.
#endif
  int running = 0;
  for (const int architecture : kBuiltFor) {
    if (architecture / 10 <= compute_capability) running = greater(running, architecture / 10);
  }
  return running;
}

bool is_built_with_fp8() {
#if WARPLIGHT_KNOWS_FP8
  return true;
#else
  return false;
#endif
}

}  // namespace warplight::cuda
