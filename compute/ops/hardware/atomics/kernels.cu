#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/hardware/atomics/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

// Additions to one address happen one after another, in the L2 cache that the whole GPU shares.
__global__ void count_in_global(int items, int* counts, int bins) {
  for (int i = thread_x(); i < items; i += gridDim.x * blockDim.x)
    atomicAdd(&counts[bin_of_item(i, bins)], 1);
}

// Each block has counters of its own, so only its threads compete. It adds them to the total once.
__global__ void count_in_shared(int items, int* counts, int bins) {
  int* own = dynamic_shared<int>();
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) own[bin] = 0;
  __syncthreads();
  for (int i = thread_x(); i < items; i += gridDim.x * blockDim.x)
    atomicAdd(&own[bin_of_item(i, bins)], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) atomicAdd(&counts[bin], own[bin]);
}

void count(Queue& queue, const Label& label, void (*kernel)(int, int*, int), int shared_bytes,
           int items, const View& counts) {
  queue.zero(counts.data, counts.stride * counts.height);
  launch(queue, label, kernel, {dim3(2 * queue.multiprocessors()), 512, shared_bytes}, items,
         counts.row<int>(0), counts.height);
}

}  // namespace

void launch_atomics_global(Queue& queue, int items, const View& counts) {
  count(queue, {"count_in_global"}, count_in_global, 0, items, counts);
}

void launch_atomics_shared(Queue& queue, int items, const View& counts) {
  count(queue, {"count_in_shared"}, count_in_shared, static_cast<int>(counts.bytes()), items,
        counts);
}

}  // namespace warplight::ops
