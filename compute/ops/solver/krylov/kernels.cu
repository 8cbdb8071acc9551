#include "compute/ops/matrix/warp_sum.cuh"
#include "compute/ops/solver/krylov/steps.hpp"

namespace warplight::ops::solver {
namespace {

using namespace cuda;

constexpr int kStepThreads = 256;
constexpr int kStepWarps = kStepThreads / kWarpSize;

__device__ __forceinline__ void add_to(Sums& total, Sums terms) {
  total.first += terms.first;
  total.second += terms.second;
}

/// The sum over the block, for its first warp.
__device__ Sums sum_over_block(Sums own) {
  __shared__ double of_warps[2][kStepWarps];
  own = {sum_over_lanes(own.first), sum_over_lanes(own.second)};
  if (lane_in_warp() == 0) {
    of_warps[0][threadIdx.x / kWarpSize] = own.first;
    of_warps[1][threadIdx.x / kWarpSize] = own.second;
  }
  __syncthreads();
  return {sum_over_lanes(of_warps[0][threadIdx.x % kStepWarps], kStepWarps),
          sum_over_lanes(of_warps[1][threadIdx.x % kStepWarps], kStepWarps)};
}

// The block that ends last adds up the sums of all, in a fixed order, so every run gives the same
// result. By then all have read the scalars, so it may also change those.
__device__ bool sum_over_grid(Sums& sums, Tally* tally) {
  __shared__ bool is_last;
  sums = sum_over_block(sums);
  if (threadIdx.x == 0) {
    tally->of_blocks[blockIdx.x] = sums;
    __threadfence();
    is_last = atomicInc(&tally->finished_blocks, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!is_last) return false;
  sums = {};
  for (unsigned block = threadIdx.x; block < gridDim.x; block += kStepThreads) {
    const Sums& theirs = tally->of_blocks[block];
    add_to(sums, {__ldcg(&theirs.first), __ldcg(&theirs.second)});
  }
  sums = sum_over_block(sums);
  return threadIdx.x == 0;
}

__device__ __forceinline__ double sum_entries(const Workspace& w, const double* operand, int first,
                                              int end, int step) {
  double sum = 0;
#pragma unroll 4
  for (int entry = first; entry < end; entry += step) {
    sum += __ldg(w.values() + entry) * __ldg(operand + __ldg(w.matrix.columns + entry));
  }
  return sum;
}

/// One element of A·operand for each group of `lanes` threads. The whole warp calls it.
__device__ double row_product(const Workspace& w, const double* operand, int row, int lanes) {
  const bool exists = row < w.matrix.rows;
  const int first = exists ? w.matrix.offsets[row] : 0;
  const int end = exists ? w.matrix.offsets[row + 1] : 0;
  const int lane = lane_in_warp() & (lanes - 1);
  // A row far longer than the mean would hold up its warp, so all the warp shares it.
  const bool is_long = end - first > lanes * kWarpSize;
  double sum =
      sum_over_lanes(is_long ? 0 : sum_entries(w, operand, first + lane, end, lanes), lanes);
  for (unsigned left = __ballot_sync(kWholeWarp, is_long && lane == 0); left != 0;
       left &= left - 1) {
    const int owner = __ffs(static_cast<int>(left)) - 1;
    const double shared = sum_over_lanes(
        sum_entries(w, operand, __shfl_sync(kWholeWarp, first, owner) + lane_in_warp(),
                    __shfl_sync(kWholeWarp, end, owner), kWarpSize));
    if (lane_in_warp() == owner) sum = shared;
  }
  return sum;
}

// There are only as many blocks as the GPU holds at once, so that few sums are left to add.
template <class Step>
__global__ void __launch_bounds__(kStepThreads)
    run_step(Workspace w, Tally* tally, Step step, int count, int lanes) {
  const Scalars scalars = w.state->scalars;
  if (scalars.status != Status::running) return;
  const unsigned thread = blockIdx.x * kStepThreads + threadIdx.x;
  const unsigned threads = gridDim.x * kStepThreads;
  const auto end = static_cast<unsigned>(count);
  [[maybe_unused]] Sums sums;
  if constexpr (Multiplies<Step>) {
    const unsigned place_in_warp = lane_in_warp() / lanes;
    for (unsigned row = thread / lanes; row - place_in_warp < end; row += threads / lanes) {
      const double product = row_product(w, step.operand, static_cast<int>(row), lanes);
      if (row < end && (thread & (lanes - 1)) == 0) {
        add_to(sums, step.at(w, scalars, static_cast<int>(row), product));
      }
    }
  } else if constexpr (AddsUp<Step>) {
    for (unsigned i = thread; i < end; i += threads) {
      add_to(sums, step.at(w, scalars, static_cast<int>(i)));
    }
  } else {
    for (unsigned i = thread; i < end; i += threads) step.at(w, scalars, static_cast<int>(i));
  }
  if constexpr (AddsUp<Step>) {
    if (sum_over_grid(sums, tally)) step.finish(w, w.state->scalars, sums);
  }
}

/// How many threads share a row, so that each has a handful of entries.
int lanes_for(const ConstCsrView& matrix) {
  int lanes = 1;
  while (lanes < kWarpSize && matrix.entries / matrix.rows >= 8 * lanes) lanes *= 2;
  return lanes;
}

}  // namespace

template <class Step>
void launch_step(Queue& queue, const Workspace& workspace, Tally* tally, const Step& step,
                 int count) {
  const int lanes = Multiplies<Step> ? lanes_for(workspace.matrix) : 1;
  const int blocks = clamp_to(divide_up(count, kStepThreads / lanes), 1,
                              lesser(8 * queue.multiprocessors(), Tally::kMostBlocks));
  launch(queue, {"run_step"}, run_step<Step>, {dim3(blocks), dim3(kStepThreads)}, workspace, tally,
         step, count, lanes);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define WARPLIGHT_STEP(Step) \
  template void launch_step(Queue&, const Workspace&, Tally*, const Step&, int)
// NOLINTEND(bugprone-macro-parentheses)
WARPLIGHT_STEP(InspectEntries);
WARPLIGHT_STEP(InspectDiagonal);
WARPLIGHT_STEP(LoadB);
WARPLIGHT_STEP(Scale);
WARPLIGHT_STEP(RaiseDiagonal);
WARPLIGHT_STEP(InspectPivots);
WARPLIGHT_STEP(FindResidual);
WARPLIGHT_STEP(CgAlign);
WARPLIGHT_STEP(CgDirection);
WARPLIGHT_STEP(CgProduct);
WARPLIGHT_STEP(CgUpdate);
WARPLIGHT_STEP(BicgstabDirection);
WARPLIGHT_STEP(BicgstabFirstProduct);
WARPLIGHT_STEP(BicgstabHalfway);
WARPLIGHT_STEP(BicgstabSecondProduct);
WARPLIGHT_STEP(BicgstabUpdate);
WARPLIGHT_STEP(GmresNormalise);
WARPLIGHT_STEP(GmresProduct);
WARPLIGHT_STEP(GmresProject);
WARPLIGHT_STEP(GmresSubstitute);
WARPLIGHT_STEP(GmresCombine);
WARPLIGHT_STEP(GmresUpdate);

}  // namespace warplight::ops::solver
