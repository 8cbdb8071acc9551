#include <cstring>

#include "compute/cuda/kernel/cache.cuh"
#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/tone/histogram/kernels.hpp"

namespace warplight::ops::tone {
namespace {

using namespace cuda;

constexpr int kScanWidth = 64;
constexpr int kScanHeight = 8;
constexpr int kSharedBins = 1 << 14;  // Which fill all of Turing's shared memory.
constexpr int kMostCurveThreads = 1024;

// Calls `visit` with the data of a rectangle. The blocks along x share out its rows, and
// read them in aligned 16-byte packs.
template <class T, class Visit>
__device__ __forceinline__ void visit_values(const ConstView& image, int left, int right, int top,
                                             int bottom, const Visit& visit) {
  constexpr int kLanes = 16 / sizeof(T);
  for (int y = top + static_cast<int>(blockIdx.x * kScanHeight + threadIdx.y); y < bottom;
       y += static_cast<int>(gridDim.x) * kScanHeight) {
    for (int x = (left / kLanes + static_cast<int>(threadIdx.x)) * kLanes; x < right;
         x += kScanWidth * kLanes) {
      const Pack<T, kLanes> pack = load_pack<kLanes>(image.row<T>(y) + x);
      if (x + kScanWidth * kLanes < right) prefetch(image.row<T>(y) + x + kScanWidth * kLanes);
      const auto visit_where = [&](const auto& is_within) {
#pragma unroll
        for (int i = 0; i < kLanes; ++i) {
          const auto value = static_cast<float>(pack[i]);
          if (is_within(x + i) && (std::is_integral_v<T> || is_data(value))) visit(value);
        }
      };
      if (x >= left && x + kLanes <= right) {
        visit_where([](int) { return true; });
      } else {
        visit_where([&](int column) { return column >= left && column < right; });
      }
    }
  }
}

// Enough blocks to fill the card, when there are `groups` of them for different rectangles.
unsigned scan_blocks(const Queue& queue, int rows, int groups, int blocks_each = 4) {
  return lesser(divide_up(rows, kScanHeight),
                divide_up(blocks_each * queue.multiprocessors(), groups));
}

// Atomics compare integers, so floats are mapped to integers of the same order, all above zero.
__device__ __forceinline__ unsigned ordered_bits(float value) {
  const unsigned bits = __float_as_uint(value);
  return bits >> 31 != 0 ? ~bits : bits | 0x8000'0000U;
}

float from_ordered_bits(unsigned key) {
  const unsigned bits = key >> 31 != 0 ? key & 0x7FFF'FFFFU : ~key;
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// The least is found as the most of the negatives, so both start from cleared memory.
template <class T>
__global__ void find_range(ConstView image, uint2* extremes) {
  ValueRange range;
  visit_values<T>(image, 0, image.width, 0, image.height, [&](float value) {
    range = {fminf(range.least, value), fmaxf(range.most, value)};
  });
#pragma unroll
  for (int apart = kWarpSize / 2; apart > 0; apart /= 2) {
    range = {fminf(range.least, __shfl_xor_sync(kWholeWarp, range.least, apart)),
             fmaxf(range.most, __shfl_xor_sync(kWholeWarp, range.most, apart))};
  }
  if (threadIdx.x % kWarpSize == 0) {
    // Most warps have nothing to add, and need not queue.
    const uint2 known = __ldcg(extremes);
    if (ordered_bits(-range.least) > known.x) atomicMax(&extremes->x, ordered_bits(-range.least));
    if (ordered_bits(range.most) > known.y) atomicMax(&extremes->y, ordered_bits(range.most));
  }
}

// Counting in global memory would queue every thread behind the few busy bins. So each block
// counts in shared memory, and where the bins do not fit, blocks along z each take a part of them.
template <class T>
__global__ void count_bins(Tiling tiling, Count* counts) {
  auto* own = dynamic_shared<unsigned>();
  const int first_bin = static_cast<int>(blockIdx.z) * kSharedBins;
  const int bins = lesser(tiling.bins.count - first_bin, kSharedBins);
  const int thread = static_cast<int>(threadIdx.y * kScanWidth + threadIdx.x);
  for (int i = thread; i < bins; i += kScanWidth * kScanHeight) own[i] = 0;
  __syncthreads();

  const int tile = static_cast<int>(blockIdx.y);
  const int column = tile % tiling.across;
  const int row = tile / tiling.across;
  Bins binning = tiling.bins;
  if constexpr (std::is_integral_v<T>)
    binning.exact_width = 0;  // Lets the compiler drop the check.
  visit_values<T>(tiling.image, tiling.left_of(column), tiling.left_of(column + 1),
                  tiling.top_of(row), tiling.top_of(row + 1), [&](float value) {
                    const int bin = binning.of(value) - first_bin;
                    if (bin >= 0 && bin < bins) atomicAdd(own + bin, 1);
                  });
  __syncthreads();

  Count* totals = counts + tile * tiling.bins.count + first_bin;
  for (int i = thread; i < bins; i += kScanWidth * kScanHeight) {
    if (own[i] != 0) atomicAdd(totals + i, Count{own[i]});
  }
}

// Gives each warp the sum of the parts of the warps before it, and all of them the total.
__device__ Count sum_before(Count part, Count& total) {
  __shared__ Count of_warps[kMostCurveThreads / kWarpSize];
  const unsigned lane = lane_in_warp();
  part = sum_over_lanes(part);
  __syncthreads();
  if (lane == 0) of_warps[threadIdx.x / kWarpSize] = part;
  __syncthreads();
  const Count other = lane < blockDim.x / kWarpSize ? of_warps[lane] : 0;
  total = sum_over_lanes(other);
  return sum_over_lanes(lane < threadIdx.x / kWarpSize ? other : 0);
}

// A stretch of bins for each warp. The blocks along x are the tiles. Those along y all add up the
// same counts, and then each makes its part of every stretch.
__global__ void __launch_bounds__(kMostCurveThreads)
    make_curves(CurveRule rule, const Count* __restrict__ counts, float* curves) {
  counts += block_column() * rule.bins;
  curves += block_column() * rule.bins;
  const int steps = divide_up<int>(rule.bins, blockDim.x);
  const int first = static_cast<int>(threadIdx.x) / kWarpSize * steps * kWarpSize + lane_in_warp();
  const auto count_at = [&](int step, Count limit) {
    const int bin = first + step * kWarpSize;
    return bin < rule.bins ? lesser(counts[bin], limit) : 0;
  };
  const auto own_sum = [&](int end, Count limit) {
    Count sum = 0;
#pragma unroll 8
    for (int step = 0; step < end; ++step) sum += count_at(step, limit);
    return sum;
  };
  Count total = 0;
  Count reached = sum_before(own_sum(steps, ~Count{0}), total);
  const Count limit = rule.limit(total);
  Count kept = total;
  if (limit < total) reached = sum_before(own_sum(steps, limit), kept);
  const int begin = steps * blockIdx.y / gridDim.y;
  reached += sum_over_lanes(own_sum(begin, limit));
  for (int step = begin; step < static_cast<int>(steps * (blockIdx.y + 1) / gridDim.y); ++step) {
    const int bin = first + step * kWarpSize;
    const Count through = reached + sum_through_lane(count_at(step, limit));
    if (bin < rule.bins) curves[bin] = rule.level(bin, through, kept, total, counts[0]);
    reached = __shfl_sync(kWholeWarp, through, kWarpSize - 1);
  }
}

}  // namespace

ValueRange launch_range(Queue& queue, const ConstView& image) {
  const Label label{"find_range", {.bytes = image.bytes()}};
  const auto kernel = with_pixel_type(image.dtype, []<class T>(T) { return &find_range<T>; });
  auto* extremes = queue.scratch<uint2>(1);
  uint2 found{};
  queue.timed(label, [&] {
    queue.zero(extremes, sizeof(uint2));
    launch(queue, label, kernel, {scan_blocks(queue, image.height, 1), {kScanWidth, kScanHeight}},
           image, extremes);
    found = queue.read(extremes);
  });
  return {-from_ordered_bits(found.x), from_ordered_bits(found.y)};
}

void launch_histograms(Queue& queue, const Tiling& tiling, Count* counts) {
  const Label label{"count_bins", {.bytes = tiling.image.bytes()}};
  const auto kernel =
      with_pixel_type(tiling.image.dtype, []<class T>(T) { return &count_bins<T>; });
  const int parts = divide_up(tiling.bins.count, kSharedBins);
  const int rows = divide_up(tiling.image.height, tiling.down);
  const Grid grid{dim3(scan_blocks(queue, rows, tiling.tiles() * parts,
                                   tiling.bins.count > kSharedBins / 2 ? 3 : 4),
                       tiling.tiles(), parts),
                  dim3(kScanWidth, kScanHeight),
                  lesser(tiling.bins.count, kSharedBins) * static_cast<int>(sizeof(unsigned))};
  queue.timed(label, [&] {
    queue.zero(counts, sizeof(Count) * tiling.tiles() * tiling.bins.count);
    launch(queue, label, kernel, grid, tiling, counts);
  });
}

void launch_curves(Queue& queue, const CurveRule& rule, int tiles, const Count* counts,
                   float* curves) {
  const Cost cost{.bytes = 1.0 * tiles * rule.bins * (sizeof(Count) + sizeof(float))};
  const int threads = lesser(round_up(rule.bins, kWarpSize), kMostCurveThreads);
  const Grid grid{dim3(tiles, divide_up(rule.bins, 4 * threads)), dim3(threads)};
  launch(queue, {"make_curves", cost}, make_curves, grid, rule, counts, curves);
}

}  // namespace warplight::ops::tone
