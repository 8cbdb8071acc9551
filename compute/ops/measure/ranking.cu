#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/measure/ranking.cuh"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kScanThreads = kWarpSize * kWarpSize;

// There is one count for a thousand items, so one block is enough. Each warp has a run of them.
__global__ void __launch_bounds__(kScanThreads) counts_to_starts(int* counts, int stretches) {
  __shared__ int of_warp[kWarpSize];
  const int lane = threadIdx.x % kWarpSize;
  const int warp = threadIdx.x / kWarpSize;
  const int share = divide_up(stretches, kWarpSize);
  const int end = lesser((warp + 1) * share, stretches);
  int sum = 0;
#pragma unroll 8
  for (int i = warp * share + lane; i < end; i += kWarpSize) sum += counts[i];
  sum = sum_through_lane(sum);
  if (lane == kWarpSize - 1) of_warp[warp] = sum;
  __syncthreads();

  int start = __shfl_sync(kWholeWarp, sum_through_lane(of_warp[lane]), warp) - of_warp[warp];
  for (int i = warp * share + lane; i - lane < end; i += kWarpSize) {
    const int count = i < end ? counts[i] : 0;
    const int through = start + sum_through_lane(count);
    if (i < end) counts[i] = through - count;
    start = __shfl_sync(kWholeWarp, through, kWarpSize - 1);
  }
  if (threadIdx.x == kScanThreads - 1) counts[stretches] = start;
}

}  // namespace

void launch_starts(cuda::Queue& queue, int* counts, int stretches) {
  cuda::launch(queue, {"counts_to_starts", {.bytes = 8.0 * stretches}}, counts_to_starts,
               {1, kScanThreads}, counts, stretches);
}

}  // namespace warplight::ops
