#pragma once

#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/cuda/kernel/warp_sum.cuh"

namespace warplight {
namespace cuda {

inline constexpr int kSumThreads = 256;
inline constexpr int kSumWarps = kSumThreads / kWarpSize;

/// The sum over the block, for its first warp.
__device__ inline SumPair sum_over_block(SumPair own) {
  __shared__ double of_warps[2][kSumWarps];
  own = {sum_over_lanes(own.first), sum_over_lanes(own.second)};
  if (lane_in_warp() == 0) {
    of_warps[0][threadIdx.x / kWarpSize] = own.first;
    of_warps[1][threadIdx.x / kWarpSize] = own.second;
  }
  __syncthreads();
  return {sum_over_lanes(of_warps[0][threadIdx.x % kSumWarps], kSumWarps),
          sum_over_lanes(of_warps[1][threadIdx.x % kSumWarps], kSumWarps)};
}

// The block that ends last adds up the sums of all, in a fixed order, so every run gives the same
// result. By then all have begun, so it may also change what they read then.
__device__ inline bool sum_over_grid(SumPair& sums, BlockSums* room) {
  __shared__ bool is_last;
  sums = sum_over_block(sums);
  if (threadIdx.x == 0) {
    room->of_blocks[blockIdx.x] = sums;
    __threadfence();
    is_last = atomicInc(&room->finished_blocks, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!is_last) return false;
  sums = {};
  for (unsigned block = threadIdx.x; block < gridDim.x; block += kSumThreads) {
    const SumPair& theirs = room->of_blocks[block];
    sums.add({__ldcg(&theirs.first), __ldcg(&theirs.second)});
  }
  sums = sum_over_block(sums);
  return threadIdx.x == 0;
}

// There are only as many blocks as the GPU holds at once, so that few sums are left to add.
template <class Body>
__global__ void __launch_bounds__(kSumThreads)
    accumulate_items(int count, Body body, BlockSums* room) {
  if (!body.begin()) return;
  const unsigned thread = blockIdx.x * kSumThreads + threadIdx.x;
  const unsigned threads = gridDim.x * kSumThreads;
  const auto end = static_cast<unsigned>(count);
  SumPair sums;
  if constexpr (Body::kSharesItems) {
    const unsigned item_in_warp = lane_in_warp() / body.lanes;
    for (unsigned i = thread / body.lanes; i - item_in_warp < end; i += threads / body.lanes) {
      const auto shared = body.share(static_cast<int>(i));
      if (i < end && (thread & (body.lanes - 1)) == 0) sums.add(body(static_cast<int>(i), shared));
    }
  } else {
    for (unsigned i = thread; i < end; i += threads) sums.add(body(static_cast<int>(i)));
  }
  if constexpr (Body::kAddsUp) {
    if (sum_over_grid(sums, room)) body.finish(sums);
  }
}

}  // namespace cuda

template <class Body>
void launch_accumulate(cuda::Queue& queue, const cuda::Label& label, int count, const Body& body,
                       BlockSums* room) {
  const int blocks = clamp_to(divide_up(count, cuda::kSumThreads / body.lanes), 1,
                              lesser(8 * queue.multiprocessors(), BlockSums::kMostBlocks));
  cuda::launch(queue, label, cuda::accumulate_items<Body>, {dim3(blocks), dim3(cuda::kSumThreads)},
               count, body, room);
}

}  // namespace warplight

#define WARPLIGHT_ACCUMULATE(...) \
  WARPLIGHT_KERNEL_FOR(launch_accumulate, int, const __VA_ARGS__&, warplight::BlockSums*)
