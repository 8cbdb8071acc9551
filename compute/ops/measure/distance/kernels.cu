// The exact Euclidean distance transform. First each pixel finds its gap: the distance to the
// background along its own row. Its true distance is then the least of gap² + dy² over the rows of
// its column.
//
// Going down a column, the best row never moves up. So only every sixteenth row searches freely,
// and the rows between two of these anchors search between the anchors' answers.

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/measure/distance/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kAnchorSpacing = 16;

// A warp sweeps a row to the right and then back, and a vote shows it 32 pixels at a time.
__global__ void gaps_along_rows(Mask mask, View gaps) {
  const int y = thread_y();
  const int lane = threadIdx.x;
  if (y >= gaps.height) return;
  int* row = gaps.row<int>(y);

  int seen = -1;
#pragma unroll 4
  for (int first = 0; first < gaps.width; first += kWarpSize) {
    const int x = first + lane;
    const unsigned zeros = __ballot_sync(kWholeWarp, x < gaps.width && mask.key_at(x, y) == 0);
    const auto behind = static_cast<int>(zeros << (kWarpSize - 1 - lane));
    if (x < gaps.width) row[x] = behind != 0 ? __clz(behind) : seen < 0 ? kNoBackground : x - seen;
    if (zeros != 0) seen = first + kWarpSize - 1 - __clz(static_cast<int>(zeros));
  }

  seen = -1;
  for (int first = (gaps.width - 1) / kWarpSize * kWarpSize; first >= 0; first -= kWarpSize) {
    const int x = first + lane;
    const int gap = x < gaps.width ? row[x] : kNoBackground;
    const unsigned zeros = __ballot_sync(kWholeWarp, gap == 0);
    const auto ahead = static_cast<int>(zeros >> lane);
    const int other = ahead != 0 ? __ffs(ahead) - 1 : seen < 0 ? kNoBackground : seen - x;
    if (x < gaps.width && other < gap) row[x] = other;
    if (zeros != 0) seen = first + __ffs(static_cast<int>(zeros)) - 1;
  }
}

struct Nearest {
  std::int64_t squared;
  int row;
};

// Searches rows `top` to `bottom` outwards from `y`, until dy alone is too far.
__device__ Nearest search_column(const ConstView& gaps, int x, int y, int top, int bottom) {
  const int start = clamp_to(y, top, bottom);
  Nearest best{squared_length(gaps.row<int>(start)[x], start - y), start};
  const auto consider = [&](int row) {
    const std::int64_t squared = squared_length(gaps.row<int>(row)[x], row - y);
    if (squared < best.squared) best = {squared, row};
  };
  const int steps = greater(start - top, bottom - start);
  for (int step = 1; step <= steps; ++step) {
    if (squared_length(abs(start - y) + step, 0) >= best.squared) break;
    consider(greater(start - step, top));
    consider(lesser(start + step, bottom));
  }
  return best;
}

__global__ void search_from_anchors(ConstView gaps, View anchors, int first_anchor) {
  const int x = thread_x();
  if (x >= gaps.width || thread_y() >= anchors.height) return;
  const int y = lesser((first_anchor + thread_y()) * kAnchorSpacing, gaps.height - 1);
  anchors.row<int>(thread_y())[x] = search_column(gaps, x, y, 0, gaps.height - 1).row;
}

__global__ void search_between_anchors(ConstView gaps, ConstView anchors, View out) {
  const int x = thread_x();
  const int y = thread_y();
  if (x >= out.width || y >= out.height) return;
  const int top = anchors.row<int>(y / kAnchorSpacing)[x];
  const int bottom = anchors.row<int>(y / kAnchorSpacing + 1)[x];
  out.row<float>(y)[x] = distance_from(search_column(gaps, x, y, top, bottom).squared);
}

}  // namespace

void launch_distance(Queue& queue, const Mask& mask, const View& out) {
  // Both hold ints, which take the room of floats.
  const View gaps = queue.scratch_image(DType::f32, out.width, out.height, 1);
  const View anchors =
      queue.scratch_image(DType::f32, out.width, (out.height - 1) / kAnchorSpacing + 2, 1);
  launch(queue, {"gaps_along_rows", {.bytes = mask.pixels.bytes() + gaps.bytes()}}, gaps_along_rows,
         grid_over(kWarpSize, out.height, kWarpSize, 4), mask, gaps);
  const Label label{"search_from_anchors", {.bytes = gaps.bytes() + anchors.bytes()}};
  in_bands(queue, label, anchors.height, 4.0 * static_cast<double>(out.samples()),
           [&](int first, int count) {
             launch(queue, label, search_from_anchors, grid_over(out.width, count), gaps,
                    anchors.band(first, count), first);
           });
  launch(queue, {"search_between_anchors", {.bytes = 2 * out.bytes()}}, search_between_anchors,
         grid_over(out.width, out.height), gaps, anchors, out);
}

}  // namespace warplight::ops
