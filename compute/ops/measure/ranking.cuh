#pragma once

// Numbers the chosen items of a list 0, 1, 2… in their order, the same on every run, which an
// atomic counter would not do. Each warp counts the chosen in its stretch of the list, one block
// turns the counts into starting numbers, and each warp then goes through its stretch again.

#include "compute/cuda/kernel/launch.cuh"

namespace warplight::ops {

inline constexpr int kRankedByWarp = 1024;

/// Replaces `counts[0]` to `counts[stretches]` by the sum of those before each.
void launch_starts(cuda::Queue& queue, int* counts, int stretches);

struct CountOnly {
  __device__ void operator()(int /*item*/, int /*rank*/) const {}
};

template <class Chosen, class Take>
__global__ void walk_stretches(int items, Chosen is_chosen, Take take, int* starts) {
  constexpr bool kCounting = std::is_same_v<Take, CountOnly>;
  const auto stretch = static_cast<int>(cuda::thread_index() / cuda::kWarpSize);
  const int lane = threadIdx.x % cuda::kWarpSize;
  const int first = stretch * kRankedByWarp;
  if (first >= items) return;

  // All the loads come first, so that they overlap.
  unsigned mine = 0;
#pragma unroll 8
  for (int step = 0; step < kRankedByWarp / cuda::kWarpSize; ++step) {
    const int item = first + step * cuda::kWarpSize + lane;
    if (item < items && is_chosen(item)) mine |= 1U << step;
  }
  int rank = kCounting ? 0 : starts[stretch];
  for (int step = 0; step < kRankedByWarp / cuda::kWarpSize; ++step) {
    const bool chosen = (mine >> step & 1) != 0;
    const unsigned votes = __ballot_sync(cuda::kWholeWarp, chosen);
    if (chosen) {
      take(first + step * cuda::kWarpSize + lane, rank + __popc(votes & ((1U << lane) - 1)));
    }
    rank += __popc(votes);
  }
  if (kCounting && lane == 0) starts[stretch] = rank;
}

/// `Chosen` is called on the GPU with an item's index, and says whether it is chosen.
template <class Chosen>
class Ranking {
 public:
  Ranking(cuda::Queue& queue, const char* name, int items, const Chosen& is_chosen)
      : queue_(queue),
        items_(items),
        stretches_(divide_up(items, kRankedByWarp)),
        is_chosen_(is_chosen),
        starts_(queue.scratch<int>(stretches_ + 1)) {
    for_each(name, CountOnly{});
    launch_starts(queue, starts_, stretches_);
  }

  /// How many are chosen. It waits for the GPU.
  int total() const { return queue_.read(starts_ + stretches_); }

  /// Calls `take(item, rank)` on the GPU for each chosen item.
  template <class Take>
  void for_each(const char* name, const Take& take) const {
    cuda::launch(queue_, {name, Cost{4.0 * items_}}, walk_stretches<Chosen, Take>,
                 cuda::grid_along(std::int64_t{stretches_} * cuda::kWarpSize), items_, is_chosen_,
                 take, starts_);
  }

 private:
  cuda::Queue& queue_;
  int items_;
  int stretches_;
  Chosen is_chosen_;
  int* starts_;
};

}  // namespace warplight::ops
