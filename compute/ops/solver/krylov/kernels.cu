#include "compute/cuda/dispatch/accumulate.cuh"
#include "compute/ops/solver/krylov/complex_steps.hpp"

namespace warplight::ops::solver {

using namespace cuda;

__device__ __forceinline__ double sum_entries(const Workspace& w, const double* operand, int first,
                                              int end, int step) {
  double sum = 0;
#pragma unroll 4
  for (int entry = first; entry < end; entry += step) {
    sum += __ldg(w.values() + entry) * __ldg(operand + __ldg(w.matrix.columns + entry));
  }
  return sum;
}

__device__ __forceinline__ double row_product(const Workspace& w, const double* operand, int row,
                                              int lanes) {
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
    const int owner = lowest_bit_of(left);
    const double shared = sum_over_lanes(
        sum_entries(w, operand, __shfl_sync(kWholeWarp, first, owner) + lane_in_warp(),
                    __shfl_sync(kWholeWarp, end, owner), kWarpSize));
    if (lane_in_warp() == owner) sum = shared;
  }
  return sum;
}

}  // namespace warplight::ops::solver

using namespace warplight::ops::solver;
WARPLIGHT_ACCUMULATE(StepBody<InspectEntries>);
WARPLIGHT_ACCUMULATE(StepBody<InspectDiagonal>);
WARPLIGHT_ACCUMULATE(StepBody<LoadB>);
WARPLIGHT_ACCUMULATE(StepBody<Scale>);
WARPLIGHT_ACCUMULATE(StepBody<RaiseDiagonal>);
WARPLIGHT_ACCUMULATE(StepBody<InspectPivots>);
WARPLIGHT_ACCUMULATE(StepBody<FindResidual>);
WARPLIGHT_ACCUMULATE(StepBody<CgAlign>);
WARPLIGHT_ACCUMULATE(StepBody<CgDirection>);
WARPLIGHT_ACCUMULATE(StepBody<CgProduct>);
WARPLIGHT_ACCUMULATE(StepBody<CgUpdate>);
WARPLIGHT_ACCUMULATE(StepBody<BicgstabDirection>);
WARPLIGHT_ACCUMULATE(StepBody<BicgstabFirstProduct>);
WARPLIGHT_ACCUMULATE(StepBody<BicgstabHalfway>);
WARPLIGHT_ACCUMULATE(StepBody<BicgstabSecondProduct>);
WARPLIGHT_ACCUMULATE(StepBody<BicgstabUpdate>);
WARPLIGHT_ACCUMULATE(StepBody<ComplexDirection>);
WARPLIGHT_ACCUMULATE(StepBody<ComplexFirstProduct>);
WARPLIGHT_ACCUMULATE(StepBody<ComplexHalfway>);
WARPLIGHT_ACCUMULATE(StepBody<ComplexSecondProduct>);
WARPLIGHT_ACCUMULATE(StepBody<ComplexOmega>);
WARPLIGHT_ACCUMULATE(StepBody<ComplexUpdate>);
WARPLIGHT_ACCUMULATE(StepBody<ComplexBeta>);
WARPLIGHT_ACCUMULATE(StepBody<GmresNormalise>);
WARPLIGHT_ACCUMULATE(StepBody<GmresProduct>);
WARPLIGHT_ACCUMULATE(StepBody<GmresProject>);
WARPLIGHT_ACCUMULATE(StepBody<GmresSubstitute>);
WARPLIGHT_ACCUMULATE(StepBody<GmresCombine>);
WARPLIGHT_ACCUMULATE(StepBody<GmresUpdate>);
