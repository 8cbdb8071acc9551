#pragma once

// Numbers the chosen items of a list 0, 1, 2… in their order, the same on every run, which an
// atomic counter would not do. Each warp counts the chosen in its stretch of the list, one block
// turns the counts into starting numbers, and each warp then numbers those that it chose.

#include "compute/cuda/kernel/warp_sum.cuh"

namespace warplight::ops {

inline constexpr int kRankedByWarp = 1024;

/// Replaces `counts[0]` to `counts[stretches]` by the sum of those before each.
void launch_starts(cuda::Queue& queue, int* counts, int stretches);

/// A lane has every 32nd item of its warp's stretch, and keeps a bit for each.
template <class Chosen>
__global__ void choose_items(int items, Chosen is_chosen, unsigned* choices, int* counts) {
  const auto stretch = static_cast<int>(cuda::warp_in_grid());
  const int first = stretch * kRankedByWarp;
  if (first >= items) return;
  unsigned mine = 0;
#pragma unroll 8
  for (int step = 0; step < kRankedByWarp / cuda::kWarpSize; ++step) {
    const int item = first + step * cuda::kWarpSize + cuda::lane_in_warp();
    if (item < items && is_chosen(item)) mine |= 1U << step;
  }
  choices[cuda::thread_index()] = mine;
  const int count = cuda::sum_over_lanes(__popc(mine));
  if (cuda::lane_in_warp() == 0) counts[stretch] = count;
}

template <class Take>
__global__ void rank_items(int stretches, const unsigned* choices, const int* starts, Take take) {
  const auto stretch = static_cast<int>(cuda::warp_in_grid());
  if (stretch >= stretches || starts[stretch] == starts[stretch + 1]) return;
  const int lane = cuda::lane_in_warp();
  const unsigned mine = choices[cuda::thread_index()];
  int rank = starts[stretch];
  for (int step = 0; step < kRankedByWarp / cuda::kWarpSize; ++step) {
    const bool chosen = (mine >> step & 1) != 0;
    const unsigned votes = __ballot_sync(cuda::kWholeWarp, chosen);
    if (chosen)
      take(stretch * kRankedByWarp + step * cuda::kWarpSize + lane,
           rank + __popc(votes & ((1U << lane) - 1)));
    rank += __popc(votes);
  }
}

class Ranking {
 public:
  /// `is_chosen` is called on the GPU with each item's index.
  template <class Chosen>
  Ranking(cuda::Queue& queue, const char* name, int items, const Chosen& is_chosen)
      : queue_(queue),
        stretches_(divide_up(items, kRankedByWarp)),
        choices_(queue.scratch<unsigned>(std::size_t{1} * stretches_ * cuda::kWarpSize)),
        starts_(queue.scratch<int>(stretches_ + 1)) {
    cuda::launch(queue, {name, Cost{4.0 * items}}, choose_items<Chosen>,
                 cuda::grid_of_warps(stretches_), items, is_chosen, choices_, starts_);
    launch_starts(queue, starts_, stretches_);
  }

  /// How many are chosen. It waits for the GPU.
  int total() const { return queue_.read(starts_ + stretches_); }

  /// Calls `take(item, rank)` on the GPU for each chosen item.
  template <class Take>
  void for_each(const char* name, const Take& take) const {
    cuda::launch(queue_, {name, Cost{4.0 * cuda::kWarpSize * stretches_}}, rank_items<Take>,
                 cuda::grid_of_warps(stretches_), stretches_, choices_, starts_, take);
  }

 private:
  cuda::Queue& queue_;
  int stretches_;
  unsigned* choices_;
  int* starts_;
};

}  // namespace warplight::ops
