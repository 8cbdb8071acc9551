#pragma once

// How the fast kernels keep their arithmetic fed. They go through the factors in slabs, a few
// terms of every sum at a time. While one slab is multiplied, the next ones are on their way to
// shared memory; and while one step of it is, the next is on its way to registers.

#include "compute/cuda/kernel/async_copy.cuh"

namespace warplight::ops {

/// Multiplies `slabs` slabs, with room in shared memory for `Stages` of them. The worker has:
///
///   fetch(stage)       starts to copy the next slab, or zeros after the last
///   load(stage, step)  returns the thread's operands for one of a slab's kSteps steps
///   multiply(operands)
template <int Stages, class Worker>
__device__ __forceinline__ void run_pipeline(Worker& worker, int slabs) {
  const auto fetch = [&](int stage) {
    worker.fetch(stage);
    cuda::close_copy_group();
  };
#pragma unroll
  for (int stage = 0; stage < Stages - 1; ++stage) fetch(stage);
  cuda::await_copy_groups<Stages - 2>();
  __syncthreads();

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
        cuda::await_copy_groups<Stages - 2>();
        __syncthreads();
        free = reading;
        reading = reading == Stages - 1 ? 0 : reading + 1;
      }
      const auto next = worker.load(reading, (step + 1) % Worker::kSteps);
      if (step == 0) fetch(free);
      worker.multiply(operands);
      operands = next;
    }
  }
  cuda::await_copy_groups<0>();
}

}  // namespace warplight::ops
