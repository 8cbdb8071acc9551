#pragma once

// How the fast kernels keep their arithmetic fed. They go through the factors in slabs, a few
// terms of every sum at a time. While one slab is multiplied, the next ones are on their way to
// shared memory; and while one step of it is, the next is on its way to registers.

#include "compute/cuda/launch.cuh"

namespace warplight::ops {

/// Starts to copy 16 bytes to shared memory, or zeros if `exists` is false. The data bypasses the
/// registers, so the thread need not wait for it. Cards before Ampere do an ordinary copy.
__device__ __forceinline__ void start_copy(void* to, const void* from, bool exists) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from),
               "r"(exists ? 16 : 0));
#else
  *static_cast<uint4*>(to) = exists ? *static_cast<const uint4*>(from) : uint4{};
#endif
}

/// Makes one group of the copies that this thread has started since the last call.
__device__ __forceinline__ void close_copy_group() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;");
#endif
}

/// Waits until all but the latest `Pending` groups of every thread in the block have arrived.
template <int Pending>
__device__ __forceinline__ void await_copy_groups() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
  __syncthreads();
}

/// Multiplies `slabs` slabs, with room in shared memory for `Stages` of them. The worker has:
///
///   fetch(stage)       starts to copy the next slab, or zeros after the last
///   load(stage, step)  returns the thread's operands for one of a slab's kSteps steps
///   multiply(operands)
template <int Stages, class Worker>
__device__ __forceinline__ void run_pipeline(Worker& worker, int slabs) {
  const auto fetch = [&](int stage) {
    worker.fetch(stage);
    close_copy_group();
  };
#pragma unroll
  for (int stage = 0; stage < Stages - 1; ++stage) fetch(stage);
  await_copy_groups<Stages - 2>();

  int reading = 0;
  int free = Stages - 1;
  auto operands = worker.load(reading, 0);
#pragma unroll 1
  for (int slab = 0; slab < slabs; ++slab) {
#pragma unroll
    for (int step = 0; step < Worker::kSteps; ++step) {
      if (step == Worker::kSteps - 1) {
        // The last operands of this slab are in registers, so one barrier both frees its stage
        // and opens the next.
        await_copy_groups<Stages - 2>();
        free = reading;
        reading = reading == Stages - 1 ? 0 : reading + 1;
      }
      const auto next = worker.load(reading, (step + 1) % Worker::kSteps);
      if (step == 0) fetch(free);
      worker.multiply(operands);
      operands = next;
    }
  }
  await_copy_groups<0>();
}

}  // namespace warplight::ops
