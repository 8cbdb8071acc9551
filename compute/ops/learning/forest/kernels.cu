// One launch grows a level of every tree, with a block for each node. The list of nodes and its
// length stay on the GPU, so the host does not wait until the whole forest stands.

#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/learning/forest/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kThreads = 256;
constexpr int kWarps = kThreads / kWarpSize;  // As many features are tried at once.
constexpr int kBinsEach = kBins / kWarpSize;
constexpr int kMostClasses = 256;

// A lane reads eight neighbouring bins. One spare place after every 32 puts the lanes in different
// banks.
constexpr int kPaddedBins = kBins + kBins / kWarpSize;
__device__ int padded(int bin) { return bin + bin / kWarpSize; }

// A place in a list that all the block adds to. One atomic serves each warp, all of which calls it.
__device__ int place_among(bool wants, int* count) {
  const unsigned wanting = __ballot_sync(kWholeWarp, wants);
  const int first = lane_in_warp() == 0 && wanting != 0 ? atomicAdd(count, __popc(wanting)) : 0;
  return __shfl_sync(kWholeWarp, first, 0) + __popc(wanting & ((1U << lane_in_warp()) - 1));
}

__global__ void plant_trees(Grove grove, Thicket thicket) {
  __shared__ int taken;
  const int own = block_column();
  const int tree = thicket.first_tree + own;
  int* list = thicket.lists[0] + std::int64_t{own} * grove.rows;
  if (threadIdx.x == 0) taken = 0;
  __syncthreads();
  for (int first = 0; first < grove.rows; first += blockDim.x) {
    const int row = first + static_cast<int>(threadIdx.x);
    const bool takes = row < grove.rows && grove.takes(tree, row);
    const int place = place_among(takes, &taken);
    if (takes) list[place] = row;
  }
  __syncthreads();
  if (threadIdx.x == 0) thicket.sprouts[own] = {tree, 1, 0, taken};
  if (threadIdx.x == 0 && own == 0) thicket.counts[0] = thicket.trees, thicket.counts[1] = 0;
}

__global__ void close_level(int* counts, int level) { counts[level + 2] = counts[0]; }

// Classes are counted in 32 bits, three at a time. An amount needs 64. Each set of histograms
// begins with one that counts all rows.
template <class Sum>
struct Workbench {
  static constexpr bool kClassifies = sizeof(Sum) == 4;
  static constexpr int kOutputs = kClassifies ? 3 : 1;

  Sum histograms[kWarps][1 + kOutputs][kPaddedBins];
  Sum totals[kClassifies ? kMostClasses : 1];
  union {  // Shared memory takes no initial values.
    Cut cuts[kWarps];
  };
  int features[kWarps];
  int lefts;
  int rights;
  int first_right_bin;

  __device__ Workbench() {}  // NOLINT(modernize-use-equals-default): that would be deleted
};

// Replaces a lane's bins by the sums up to and including them, and returns the missing rows' bin.
template <class Sum>
__device__ Sum running_sums(const Sum* histogram, Sum (&sums)[kBinsEach]) {
  Sum own = 0;
#pragma unroll
  for (int i = 0; i < kBinsEach; ++i)
    sums[i] = own += histogram[padded(lane_in_warp() * kBinsEach + i)];
  const Sum through = sum_through_lane(own);
#pragma unroll
  for (Sum& sum : sums) sum += through - own;
  return histogram[padded(kMissingBin)];
}

template <class Sum>
__device__ void count_rows(const Grove& grove, const int* rows, int count, int features,
                           int first_output, Workbench<Sum>& bench) {
  Sum* all = &bench.histograms[0][0][0];
  for (auto i = static_cast<int>(threadIdx.x); i < features * (1 + bench.kOutputs) * kPaddedBins;
       i += kThreads)
    all[i] = 0;
  __syncthreads();
  for (auto i = static_cast<int>(threadIdx.x); i < count; i += kThreads) {
    const int row = rows[i];
    const int output = bench.kClassifies ? static_cast<int>(grove.labels[row]) - first_output : 0;
    const Sum amount = bench.kClassifies ? 1 : static_cast<Sum>(grove.amount(row));
    int bins[kWarps];  // All the loads are under way before the first atomic waits for one.
#pragma unroll
    for (int f = 0; f < kWarps; ++f) bins[f] = f < features ? grove.bin(row, bench.features[f]) : 0;
#pragma unroll
    for (int f = 0; f < kWarps; ++f) {
      if (f >= features) break;
      atomicAdd(&bench.histograms[f][0][padded(bins[f])], Sum{1});
      if (output >= 0 && output < bench.kOutputs)
        atomicAdd(&bench.histograms[f][1 + output][padded(bins[f])], amount);
    }
  }
  __syncthreads();
}

// The best cut along one feature, for each warp. Of equals, the lowest bin wins.
template <class Sum>
__device__ Cut best_cut(const Grove& grove, const int* rows, int count, int features,
                        Workbench<Sum>& bench) {
  const auto warp = static_cast<int>(threadIdx.x / kWarpSize);
  Sum lefts[kBinsEach] = {};
  Sum missing = 0;
  float excess[kBinsEach][2] = {};  // With the missing rows on the right, and on the left.
  for (int first = 0; first < grove.outputs(); first += bench.kOutputs) {
    count_rows(grove, rows, count, features, first, bench);
    if (warp < features) missing = running_sums(bench.histograms[warp][0], lefts);
    for (int k = 0; warp < features && k < lesser(bench.kOutputs, grove.outputs() - first); ++k) {
      Sum sums[kBinsEach];
      const Sum of_missing = running_sums(bench.histograms[warp][1 + k], sums);
      const double mean =
          static_cast<double>(static_cast<std::int64_t>(bench.totals[first + k])) / count;
#pragma unroll
      for (int i = 0; i < kBinsEach; ++i) {
        excess[i][0] += grove.excess(sums[i], lefts[i], mean);
        if (missing != 0)
          excess[i][1] += grove.excess(sums[i] + of_missing, lefts[i] + missing, mean);
      }
    }
    __syncthreads();
  }
  Cut best;
#pragma unroll
  for (int i = 0; i < 2 * kBinsEach; ++i) {
    const int bin = lane_in_warp() * kBinsEach + i / 2;
    const float gain = grove.gain(excess[i / 2][i % 2], lefts[i / 2] + i % 2 * missing, count);
    if (warp < features && bin < kMissingBin && gain > best.gain)
      best = {gain, bench.features[warp], bin, i % 2};
  }
  // The bits of positive floats are in the order of their values.
  unsigned long long top =
      (0ULL + __float_as_uint(best.gain)) << 32 | (kWarpSize - 1 - lane_in_warp());
  top = joined_over_lanes(top, [](auto a, auto b) { return greater(a, b); });
  if (lane_in_warp() == kWarpSize - 1 - static_cast<int>(top % kWarpSize)) bench.cuts[warp] = best;
  __syncthreads();
  best = {};
  for (const Cut& cut : bench.cuts) best = cut.gain > best.gain ? cut : best;
  return best;
}

// Finds a node's means, and returns whether its rows differ.
template <class Sum>
__device__ bool add_up_labels(const Grove& grove, const int* rows, int count, float* means,
                              Workbench<Sum>& bench) {
  const auto own = static_cast<int>(threadIdx.x);
  if (own < grove.outputs()) bench.totals[own] = 0;
  __syncthreads();
  bool differs = false;
  Sum amounts = 0;
  for (int i = own; i < count; i += kThreads) {
    const float label = grove.labels[rows[i]];
    differs = differs || label != grove.labels[rows[0]];
    if constexpr (Workbench<Sum>::kClassifies) {
      atomicAdd(&bench.totals[static_cast<int>(label)], 1);
    } else {
      amounts += grove.amount(rows[i]);
    }
  }
  if (amounts != 0) atomicAdd(bench.totals, amounts);
  differs = __syncthreads_or(differs ? 1 : 0) != 0;
  if (own < grove.outputs()) {
    const auto total = static_cast<double>(static_cast<std::int64_t>(bench.totals[own]));
    means[own] =
        static_cast<float>(total / greater(count, 1) / (bench.kClassifies ? 1 : Grove::kUnits));
  }
  return differs;
}

// The left rows fill the stretch from its front, and the right ones from its back.
template <class Sum>
__device__ void part_rows(const Grove& grove, const int* rows, int count, const Cut& cut, int* to,
                          Workbench<Sum>& bench) {
  if (threadIdx.x == 0) bench.lefts = bench.rights = 0, bench.first_right_bin = kMissingBin;
  __syncthreads();
  int first_right_bin = kMissingBin;
  for (int first = 0; first < count; first += kThreads) {
    const int i = first + static_cast<int>(threadIdx.x);
    const int row = rows[lesser(i, count - 1)];
    const int bin = grove.bin(row, cut.feature);
    const bool goes_left = cut.sends_left(bin);
    const int front = place_among(i < count && goes_left, &bench.lefts);
    const int back = place_among(i < count && !goes_left, &bench.rights);
    if (i < count) to[goes_left ? front : count - 1 - back] = row;
    if (!goes_left) first_right_bin = lesser(first_right_bin, bin);
  }
  atomicMin(&bench.first_right_bin, first_right_bin);
  __syncthreads();
}

template <class Sum>
__global__ void __launch_bounds__(kThreads, 3) grow_level(Grove grove, Thicket thicket, int level) {
  __shared__ Workbench<Sum> bench;
  const int end = thicket.counts[level + 2];
  for (int node = thicket.counts[level + 1] + block_column(); node < end; node += gridDim.x) {
    __syncthreads();
    const Sprout own = thicket.sprouts[node];
    const std::int64_t start = std::int64_t{own.tree - thicket.first_tree} * grove.rows + own.first;
    const int* rows = (level % 2 == 0 ? thicket.lists[0] : thicket.lists[1]) + start;
    const int count = own.end - own.first;
    float* means = thicket.means + std::int64_t{node} * grove.outputs();
    if (!add_up_labels(grove, rows, count, means, bench) || level == grove.depth) continue;

    Cut best;
    for (int tried = 0; tried < grove.tried; tried += kWarps) {
      const int features = lesser(kWarps, grove.tried - tried);
      if (threadIdx.x < features)
        bench.features[threadIdx.x] = grove.feature_for(own.tree, own.path, tried + threadIdx.x);
      const Cut cut = best_cut(grove, rows, count, features, bench);
      if (cut.gain > best.gain) best = cut;
    }
    if (best.feature < 0) continue;
    part_rows(grove, rows, count, best,
              (level % 2 == 0 ? thicket.lists[1] : thicket.lists[0]) + start, bench);
    if (threadIdx.x != 0) continue;
    best.centre_before(bench.first_right_bin);
    const int left = atomicAdd(thicket.counts, 2);
    thicket.sprouts[node] = {own.tree, own.path, own.first, own.end, best, left};
    thicket.sprouts[left] = {own.tree, 2 * own.path, own.first, own.first + bench.lefts};
    thicket.sprouts[left + 1] = {own.tree, 2 * own.path + 1, own.first + bench.lefts, own.end};
  }
}

}  // namespace

void launch_growth(Queue& queue, const Grove& grove, const Thicket& thicket) {
  constexpr double kLongLevel = 2e9;
  const double visits = 1.0 * thicket.trees * grove.rows * grove.tried;
  queue.timed({"grow the trees", {.bytes = visits * grove.row_share * grove.depth}}, [&] {
    launch(queue, {"plant_trees"}, plant_trees, {dim3(thicket.trees), dim3(1024)}, grove, thicket);
    for (int level = 0; level <= grove.depth; ++level) {
      const auto blocks = static_cast<unsigned>(
          lesser(std::int64_t{thicket.trees} << level, std::int64_t{24} * queue.multiprocessors()));
      launch(queue, {"close_level"}, close_level, {dim3(1), dim3(1)}, thicket.counts, level);
      launch(queue, {"grow_level"},
             grove.classes > 0 ? grow_level<unsigned> : grow_level<unsigned long long>,
             {dim3(blocks), dim3(kThreads)}, grove, thicket, level);
      if (visits > kLongLevel) queue.checkpoint();
    }
  });
}

}  // namespace warplight::ops

WARPLIGHT_FOLD(warplight::ops::SumSquaredErrors);
