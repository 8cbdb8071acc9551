#pragma once

// Hints to the L2 cache. None changes a result.

#include "compute/cuda/kernel/launch.cuh"

namespace warplight::cuda {

/// Has the cache fetch what lies at an address, and does not wait for it.
__device__ __forceinline__ void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// Blocks that load, work and end leave memory idle while they work. So each asks for the rows of
/// one that starts a wave later, which lie this far below its own.
inline int rows_of_a_wave(const Queue& queue, const ConstView& image) {
  constexpr std::int64_t kBytesOfMultiprocessor = 32 << 10;
  return static_cast<int>(kBytesOfMultiprocessor * queue.multiprocessors() / image.stride);
}

/// Eight neighbouring lanes ask for one row each, from `top` down. Between them they should span at
/// most 32 bytes.
__device__ __forceinline__ void prefetch_eight_rows(const ConstView& image, int top, int byte) {
  const int y = top + static_cast<int>(threadIdx.x % 8);
  if (y < image.height) prefetch(image.row(y) + byte);
}

/// Reads what is needed only once, and so leaves the cache to other things.
template <class T>
__device__ __forceinline__ T read_once(const T* from) {
#ifdef __CUDA_ARCH__
  if constexpr (requires { __ldcs(from); }) return __ldcs(from);
#endif
  return *from;
}

}  // namespace warplight::cuda
