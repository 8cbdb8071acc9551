#pragma once

#include "compute/cuda/kernel/launch.cuh"

namespace warplight::cuda {

/// Starts to copy 16 or 8 bytes to shared memory, or zeros if `exists` is false. The data
/// bypasses the registers, so the thread need not wait for it. Cards before Ampere do an ordinary
/// copy.
template <int Bytes = 16>
__device__ __forceinline__ void start_copy(void* to, const void* from, bool exists) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  const int size = exists ? Bytes : 0;
  if constexpr (Bytes == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from),
                 "r"(size));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %3, %2;" ::"r"(address), "l"(from),
                 "r"(size), "n"(Bytes));
  }
#else
  using Words = Pack<unsigned, Bytes / 4>;
  *static_cast<Words*>(to) = exists ? *static_cast<const Words*>(from) : Words{};
#endif
}

/// Makes one group of the copies that this thread has started since the last call.
__device__ __forceinline__ void close_copy_group() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;");
#endif
}

/// Waits until all but the latest `Pending` groups of this thread have arrived.
template <int Pending>
__device__ __forceinline__ void await_copy_groups() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
}

}  // namespace warplight::cuda
