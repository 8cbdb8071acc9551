#pragma once

// On Hopper a kernel may start before the one in front of it has ended, which hides the gap between
// them. Both must lie within one timed().

#include "compute/cuda/kernel/launch.cuh"

namespace warplight::cuda {

/// The first kernel's blocks call this as they start.
__device__ __forceinline__ void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// The second's call this before they read what the first writes. At least one must.
__device__ __forceinline__ void await_earlier_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Launches the second, which must have been built for Hopper.
template <class... Parameters, class... Arguments>
void launch_early(Queue& queue, const char* name, void (*kernel)(Parameters...), const Grid& grid,
                  const Arguments&... arguments) {
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{
      grid.blocks,    grid.threads, static_cast<std::size_t>(grid.shared_bytes),
      queue.stream(), &early,       1};
  queue.load(reinterpret_cast<const void*>(kernel), grid.shared_bytes);
  cudaLaunchKernelEx(&config, kernel, arguments...);
  queue.check_launch(name);
}

}  // namespace warplight::cuda
