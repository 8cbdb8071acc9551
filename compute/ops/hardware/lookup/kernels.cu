#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/hardware/lookup/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

__device__ LookupTable global_table = counting_table();
__constant__ LookupTable constant_table = counting_table();

// The table stays in the L1 cache, which serves one line of 128 bytes at a time.
__global__ void lookup_global(Lookups lookups, float* out, int count) {
  if (thread_x() < count) out[thread_x()] = lookups.sum_for(thread_x(), global_table.entries);
}

// Constant memory gives one address to a whole warp at once. Each other address takes another turn.
__global__ void lookup_constant(Lookups lookups, float* out, int count) {
  if (thread_x() < count) out[thread_x()] = lookups.sum_for(thread_x(), constant_table.entries);
}

// Word i of shared memory lies in bank i % 32. A bank serves one word at a time, to any number of
// lanes, so lanes that want different words of one bank take turns.
__global__ void lookup_shared(Lookups lookups, float* out, int count) {
  __shared__ float table[Lookups::kEntries];
  for (unsigned i = threadIdx.x; i < Lookups::kEntries; i += blockDim.x)
    table[i] = global_table.entries[i];
  __syncthreads();
  if (thread_x() < count) out[thread_x()] = lookups.sum_for(thread_x(), table);
}

}  // namespace

void launch_lookup_global(Queue& queue, const Lookups& lookups, const View& out) {
  launch(queue, {"lookup_global"}, lookup_global, grid_along(out.height), lookups,
         out.row<float>(0), out.height);
}

void launch_lookup_constant(Queue& queue, const Lookups& lookups, const View& out) {
  launch(queue, {"lookup_constant"}, lookup_constant, grid_along(out.height), lookups,
         out.row<float>(0), out.height);
}

void launch_lookup_shared(Queue& queue, const Lookups& lookups, const View& out) {
  launch(queue, {"lookup_shared"}, lookup_shared, grid_along(out.height), lookups,
         out.row<float>(0), out.height);
}

}  // namespace warplight::ops
