#include "compute/ops/measure/ranking.cuh"

namespace warplight::ops {
namespace {

constexpr int kScanThreads = 1024;

// There is one count for a thousand items, so one block is enough. Each thread has a run of them.
__global__ void __launch_bounds__(kScanThreads) counts_to_starts(int* counts, int stretches) {
  __shared__ int sums[kScanThreads];
  const int own = threadIdx.x;
  const int share = divide_up(stretches, kScanThreads);
  const int first = lesser(own * share, stretches);
  const int end = lesser(first + share, stretches);
  int sum = 0;
  for (int i = first; i < end; ++i) sum += counts[i];

  int through = sum;
  for (int step = 1; step < kScanThreads; step *= 2) {
    sums[own] = through;
    __syncthreads();
    if (own >= step) through += sums[own - step];
    __syncthreads();
  }

  int start = through - sum;
  for (int i = first; i < end; ++i) {
    const int count = counts[i];
    counts[i] = start;
    start += count;
  }
  if (own == kScanThreads - 1) counts[stretches] = through;
}

}  // namespace

void launch_starts(cuda::Queue& queue, int* counts, int stretches) {
  cuda::launch(queue, {"counts_to_starts", {.bytes = 8.0 * stretches}}, counts_to_starts,
               {1, kScanThreads}, counts, stretches);
}

}  // namespace warplight::ops
