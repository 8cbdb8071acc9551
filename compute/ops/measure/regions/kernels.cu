#include "compute/ops/measure/ranking.cuh"
#include "compute/ops/measure/regions/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kRowsPerThread = 32;

// A thread walks down a column and sums in registers, until the label changes. So there is one
// atomic addition for each crossing of an object, and not for each pixel. Only the pass that
// starts at channel 0 adds the geometry.
__global__ void sum_regions(RegionSums regions, int first_channel) {
  constexpr int kGeometry = RegionSums::kGeometry;
  constexpr int kSums = kGeometry + RegionSums::kAtOnce;
  const ConstView& labels = regions.labels;
  const int x = thread_x();
  const int top = thread_y() * kRowsPerThread;
  double sums[kSums] = {};
  int current = 0;
  const auto hand_in = [&] {
#pragma unroll
    for (int i = 0; i < kSums; ++i) {
      const int column = first_channel + i;
      const bool counts = i < kGeometry ? first_channel == 0 : column < regions.columns();
      if (current > 0 && counts && sums[i] != 0) atomicAdd(regions.of(current) + column, sums[i]);
      sums[i] = 0;
    }
  };
  int z = top / regions.height;
  for (int y = top; x < labels.width && y < lesser(top + kRowsPerThread, labels.height); ++y) {
    if (y == (z + 1) * regions.height) ++z;
    const int label = labels.row<int>(y)[x];
    if (label != current) hand_in();
    current = label;
    if (label <= 0) continue;
    sums[0] += 1, sums[1] += x, sums[2] += y - z * regions.height, sums[3] += z;
#pragma unroll
    for (int c = 0; c < RegionSums::kAtOnce; ++c) {
      if (first_channel + c < regions.intensity.channels)
        sums[kGeometry + c] += regions.intensity.at(x, y, first_channel + c);
    }
  }

  // Within a large object all threads would queue for one address, so such a warp adds up first.
  if (__match_any_sync(kWholeWarp, current) == kWholeWarp && current > 0) {
#pragma unroll
    for (double& sum : sums) {
      for (int step = 1; step < kWarpSize; step *= 2) sum += __shfl_xor_sync(kWholeWarp, sum, step);
    }
    if (threadIdx.x != 0) return;
  }
  hand_in();
}

struct HasPixels {
  RegionSums regions;

  __device__ bool operator()(int index) const { return regions.of(index + 1)[0] > 0; }
};

struct DescribeRegion {
  RegionRow describe;
  View table;

  __device__ void operator()(int index, int rank) const {
    describe(index + 1, table.row<double>(rank));
  }
};

Grid column_grid(const ConstView& labels) {
  return grid_over(labels.width, divide_up(labels.height, kRowsPerThread));
}

}  // namespace

int launch_region_sums(Queue& queue, const RegionSums& regions) {
  const Label label{"sum_regions", {.bytes = regions.labels.bytes() + regions.intensity.bytes()}};
  queue.timed(label, [&] {
    queue.zero(regions.sums, sizeof(double) * regions.highest_label * regions.stride());
    for (int c = 0; c < greater(regions.intensity.channels, 1); c += RegionSums::kAtOnce)
      launch(queue, label, sum_regions, column_grid(regions.labels), regions, c);
  });
  return Ranking(queue, "count regions", regions.highest_label, HasPixels{regions}).total();
}

void launch_region_table(Queue& queue, const RegionRow& describe, const View& table) {
  const RegionSums& regions = describe.regions;
  Ranking(queue, "place regions", regions.highest_label, HasPixels{regions})
      .for_each("describe regions", DescribeRegion{describe, table});
}

}  // namespace warplight::ops
