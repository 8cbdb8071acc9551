#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/hardware/branch/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

__device__ __forceinline__ unsigned follow(unsigned path, unsigned bits, int rounds) {
  for (int round = 0; round < rounds; ++round) bits = Branching::stirred(bits, path);
  return bits;
}

// Each case is a loop of its own. A warp issues one instruction at a time, so it runs every case
// that any of its lanes takes, with the other lanes switched off.
__global__ void stir_branched(Branching branching, unsigned* out, int count) {
  const int thread = thread_x();
  if (thread >= count) return;
  switch (branching.path_of(thread)) {
    case 0: out[thread] = follow(0, thread, branching.rounds); break;
    case 1: out[thread] = follow(1, thread, branching.rounds); break;
    case 2: out[thread] = follow(2, thread, branching.rounds); break;
    case 3: out[thread] = follow(3, thread, branching.rounds); break;
    case 4: out[thread] = follow(4, thread, branching.rounds); break;
    case 5: out[thread] = follow(5, thread, branching.rounds); break;
    case 6: out[thread] = follow(6, thread, branching.rounds); break;
    default: out[thread] = follow(7, thread, branching.rounds);
  }
}

// The paths differ only in their constants. Held in registers, those let all lanes share one loop.
__global__ void stir_branchless(Branching branching, unsigned* out, int count) {
  const int thread = thread_x();
  if (thread < count) out[thread] = follow(branching.path_of(thread), thread, branching.rounds);
}

}  // namespace

void launch_branched(Queue& queue, const Branching& branching, const View& out) {
  launch(queue, {"stir_branched"}, stir_branched, grid_along(out.height), branching,
         out.row<unsigned>(0), out.height);
}

void launch_branchless(Queue& queue, const Branching& branching, const View& out) {
  launch(queue, {"stir_branchless"}, stir_branchless, grid_along(out.height), branching,
         out.row<unsigned>(0), out.height);
}

}  // namespace warplight::ops
