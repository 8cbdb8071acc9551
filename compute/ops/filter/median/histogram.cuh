#pragma once

// Medians of bytes, at a cost that hardly grows with the window.
//
// It starts from Huang's algorithm. A thread walks down a column with a histogram of its window:
// one row enters and one leaves, and the median moves a few levels. But the windows of a warp have
// all but 32 of their columns in common. So the warp counts those once, and each lane only its own.

#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/filter/median/kernels.hpp"

namespace warplight::ops::histogram {

using namespace cuda;

inline constexpr int kLevels = 256;
inline constexpr int kWarps = 2;
inline constexpr int kThreads = kWarps * kWarpSize;

/// The windows of one warp. `left` and `top` are the corner of the first.
struct Strip {
  ConstView in;
  Border border;
  int side;
  int channel;
  int left;
  int top;
  int rows;
};

struct Median {
  int level;
  int rank;      ///< Among the window's samples of that level.
  bool has_top;  ///< Whether any sample of a window wider than a warp has the highest level.
};

struct alignas(16) Counts {
  /// The two warps have half of each word, so that every lane has a bank to itself at any level.
  unsigned own[kLevels][kWarpSize];
  struct alignas(16) OfWarp {
    int common[kLevels];
    std::uint16_t common_below[kLevels + 2];
    /// The columns before the common ones, and then those after. A lane's own begin at its number.
    unsigned ends[2 * kWarpSize / 4];
  } of_warp[kWarps];

  /// The whole block calls it.
  __device__ void clear() {
    for (unsigned i = threadIdx.x; i < sizeof(Counts) / sizeof(uint4); i += kThreads)
      reinterpret_cast<uint4*>(this)[i] = {};
    __syncthreads();
  }
};

class Walk {
 public:
  __device__ __forceinline__ Walk(const Strip& strip, Counts& counts)
      : strip_(strip), counts_(counts), common_(greater(strip.side - kWarpSize, 0)) {
#pragma unroll
    for (int i = 0; i < kLoads; ++i) {
      const int first = i == 0 ? 0 : i == 1 ? kWarpSize + common_ : (i - 1) * kWarpSize;
      const int x = inside(strip.left + first + lane_in_warp(), strip.in.width, strip.border);
      samples_[i] = x < 0 || !takes(i) ? -1 : x * strip.in.channels + strip.channel;
    }
#pragma unroll
    for (int i = 0; i < kWarpSize / 4; ++i)
      spare_bytes_[i] = __funnelshift_lc(0, ~0U, 8 * (strip.side - 4 * i));
  }

  /// Calls `emit(row, median)` for each row of the strip.
  template <class Emit>
  __device__ __forceinline__ void run(const Emit& emit) {
    Row coming = load(0);
#pragma unroll 1
    for (int row = 1 - strip_.side; row < strip_.rows; ++row) {
      const Row entering = coming;
      coming = load(row + strip_.side);
      const Row leaving = load(greater(row, 0));
      tally<1>(entering);
      if (row < 0) continue;
      if (common_ > 0) add_up_common();
      emit(row, find());
      tally<-1>(leaving);
    }
  }

 private:
  /// For each row: the two ends, and a lane's share of the common columns.
  static constexpr int kLoads = 2 + divide_up(2 * kLargestMedianRadius + 1 - kWarpSize, kWarpSize);
  static constexpr unsigned kLevelBytes = sizeof(Counts::own[0]);
  struct Row {
    unsigned levels[kLoads];
  };

  __device__ Counts::OfWarp& shared() const { return counts_.of_warp[warp_]; }
  __device__ bool any_takes(int load) const { return load < 2 || (load - 2) * kWarpSize < common_; }
  __device__ bool takes(int load) const {
    return load < 2 || (load - 2) * kWarpSize + lane_in_warp() < common_;
  }
  __device__ int own_count(int level) const {
    return reinterpret_cast<const volatile std::uint16_t*>(
        &counts_.own[level][lane_in_warp()])[warp_];
  }

  __device__ __forceinline__ Row load(int row) const {
    const int y = inside(strip_.top + row, strip_.in.height, strip_.border);
    const auto* from = strip_.in.row<std::uint8_t>(greater(y, 0));
    asm volatile("" : "+l"(from));  // Or each load would work the address out again.
    Row loaded{};
#pragma unroll
    for (int i = 0; i < kLoads && any_takes(i); ++i) {
      if ((y | samples_[i]) >= 0)
        loaded.levels[i] = __ldg(from + static_cast<unsigned>(samples_[i]));
    }
    return loaded;
  }

  // No other lane adds to a lane's own counts, but an atomic does not have to be waited for.
  template <int Change>
  __device__ __forceinline__ void tally(const Row& row) {
    const int lane = lane_in_warp();
    auto* ends = reinterpret_cast<std::uint8_t*>(shared().ends);
    __syncwarp();
    ends[lane] = row.levels[0];
    ends[kWarpSize + lane] = row.levels[1];
#pragma unroll
    for (int i = 2; i < kLoads && any_takes(i); ++i) {
      if (takes(i)) atomicAdd(&shared().common[row.levels[i]], Change);
    }
    __syncwarp();
    unsigned words[kWarpSize / 4 + 1];
#pragma unroll
    for (int i = 0; i <= kWarpSize / 4; ++i) words[i] = shared().ends[lane / 4 + i];
    const unsigned change = static_cast<unsigned>(Change) << 16 * warp_;
#pragma unroll
    for (int i = 0; i < kWarpSize / 4 && 4 * i < strip_.side; ++i) {
      // A narrow window is made up to whole words with the highest level, which moves no median.
      const unsigned four = __funnelshift_r(words[i], words[i + 1], lane % 4 * 8) | spare_bytes_[i];
      own_below_ += Change * __popc(__vsetltu4(four, level_ * 0x01010101U));
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        // One dot product picks a byte and makes its address.
        const unsigned offset = __dp4a(four, kLevelBytes << 8 * k, lane * 4U);
        atomicAdd(reinterpret_cast<unsigned*>(reinterpret_cast<std::byte*>(counts_.own) + offset),
                  change);
      }
    }
  }

  __device__ __forceinline__ void add_up_common() const {
    constexpr int kEach = kLevels / kWarpSize;
    const int first = lane_in_warp() * kEach;
    const Pack<int, kEach> counts = load_pack<kEach>(shared().common + first);
    int total = 0;
#pragma unroll
    for (const int count : counts.lanes) total += count;
    int so_far = sum_through_lane(total) - total;
    Pack<std::uint16_t, kEach> below;
#pragma unroll
    for (int i = 0; i < kEach; so_far += counts[i++]) below[i] = so_far;
    store_pack(shared().common_below + first, below);
    if (first + kEach == kLevels) shared().common_below[kLevels] = so_far;
    __syncwarp();
  }

  __device__ __forceinline__ Median find() {
    const int rank = strip_.side * strip_.side / 2;
    const std::uint16_t* common_below = shared().common_below;
    while (own_below_ + common_below[level_] > rank) own_below_ -= own_count(--level_);
    for (int count = own_count(level_); own_below_ + count + common_below[level_ + 1] <= rank;
         count = own_count(++level_))
      own_below_ += count;
    return {level_, rank - own_below_ - common_below[level_],
            own_count(kLevels - 1) > 0 || common_below[kLevels - 1] < common_below[kLevels]};
  }

  const Strip& strip_;
  Counts& counts_;
  int common_;                           ///< How many columns.
  int samples_[kLoads];                  ///< In a row, or -1 for a zero.
  unsigned spare_bytes_[kWarpSize / 4];  ///< Of each word of own columns: those past the window.
  /// The shuffle shows the compiler that a whole warp has the same one.
  int warp_ = __shfl_sync(kWholeWarp, threadIdx.x / kWarpSize, 0);
  int level_ = 0;
  int own_below_ = 0;
};

}  // namespace warplight::ops::histogram
