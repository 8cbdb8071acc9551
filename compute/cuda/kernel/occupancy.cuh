#pragma once

#include "compute/cuda/kernel/launch.cuh"

namespace warplight::cuda {

/// For __launch_bounds__: `wanted` blocks, or as many as a multiprocessor has threads for.
constexpr int blocks_at_once(int wanted, int threads) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900
  constexpr int kMostThreads = 2048;
#else
  constexpr int kMostThreads = __CUDA_ARCH__ < 800 ? 1024 : 1536;
#endif
  return lesser(wanted, kMostThreads / threads);
}

/// How many blocks of a kernel the whole GPU runs at once.
template <class... Parameters>
int resident_blocks(Queue& queue, void (*kernel)(Parameters...), int threads,
                    int shared_bytes = 0) {
  queue.load(reinterpret_cast<const void*>(kernel), shared_bytes);
  int blocks = 0;
  // A failure here makes the launch fail too, which reports it.
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes);
  return greater(blocks, 1) * queue.multiprocessors();
}

/// How many of the `steps` of each of some long `walks` one block should take. Short shares fill
/// the last wave of blocks better, but each has to run up to its first step, which takes `run_up`
/// more.
inline int share_of_each_block(int steps, std::int64_t walks, int run_up, int blocks_per_wave) {
  constexpr int kMostPieces = 256;
  int best = steps;
  std::int64_t least = INT64_MAX;
  for (int pieces = 1; pieces <= lesser(steps, kMostPieces); ++pieces) {
    const int each = divide_up(steps, pieces);
    const std::int64_t time =
        divide_up<std::int64_t>(walks * pieces, blocks_per_wave) * (each + run_up);
    if (time < least) best = each;
    least = lesser(least, time);
  }
  return best;
}

}  // namespace warplight::cuda
