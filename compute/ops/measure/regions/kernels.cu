#include "compute/ops/measure/ranking.cuh"
#include "compute/ops/measure/regions/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kRowsPerThread = 32;

__global__ void find_highest_label(ConstView labels, int* highest) {
  const int x = thread_x();
  const int top = thread_y() * kRowsPerThread;
  int most = 0;
  for (int y = top; x < labels.width && y < lesser(top + kRowsPerThread, labels.height); ++y) {
    most = greater(most, labels.row<int>(y)[x]);
  }
  for (int step = 1; step < kWarpSize; step *= 2) {
    most = greater(most, __shfl_xor_sync(kWholeWarp, most, step));
  }
  if (threadIdx.x == 0 && most > 0) atomicMax(highest, most);
}

// A thread walks down a column and sums in registers, until the label changes. So there is one
// atomic addition for each crossing of an object, and not for each pixel.
__global__ void sum_regions(RegionSums regions) {
  const ConstView& labels = regions.labels;
  const int x = thread_x();
  const int top = thread_y() * kRowsPerThread;
  double sums[RegionSums::kMost] = {};
  int current = 0;
  const auto hand_in = [&] {
#pragma unroll
    for (int i = 0; i < RegionSums::kMost; ++i) {
      if (current > 0 && i < regions.columns()) atomicAdd(regions.of(current) + i, sums[i]);
      sums[i] = 0;
    }
  };
  for (int y = top; x < labels.width && y < lesser(top + kRowsPerThread, labels.height); ++y) {
    const int label = labels.row<int>(y)[x];
    if (label != current) hand_in();
    current = label;
    if (label <= 0) continue;
    sums[0] += 1, sums[1] += x, sums[2] += y;
#pragma unroll
    for (int c = 0; c < RegionSums::kMost - RegionSums::kGeometry; ++c) {
      if (c < regions.intensity.channels) {
        sums[RegionSums::kGeometry + c] += regions.intensity.at(x, y, c);
      }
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
  RegionSums regions;
  View table;

  __device__ void operator()(int index, int rank) const {
    regions.describe(index + 1, table.row<double>(rank));
  }
};

__global__ void write_count(int count, double* cell) { *cell = count; }

Grid column_grid(const ConstView& labels) {
  return grid_over(labels.width, divide_up(labels.height, kRowsPerThread));
}

}  // namespace

int launch_highest_label(Queue& queue, const ConstView& labels) {
  int* highest = queue.scratch<int>(1);
  const Label label{"find_highest_label", {.bytes = labels.bytes()}};
  queue.timed(label, [&] {
    queue.zero(highest, sizeof(int));
    launch(queue, label, find_highest_label, column_grid(labels), labels, highest);
  });
  return queue.read(highest);
}

int launch_region_sums(Queue& queue, const RegionSums& regions) {
  const Label label{"sum_regions", {.bytes = regions.labels.bytes() + regions.intensity.bytes()}};
  queue.timed(label, [&] {
    queue.zero(regions.sums, sizeof(double) * regions.highest_label * regions.columns());
    launch(queue, label, sum_regions, column_grid(regions.labels), regions);
  });
  return Ranking(queue, "count regions", regions.highest_label, HasPixels{regions}).total();
}

void launch_region_table(Queue& queue, const RegionSums& regions, const View& table) {
  Ranking(queue, "place regions", regions.highest_label, HasPixels{regions})
      .for_each("describe regions", DescribeRegion{regions, table});
}

void launch_count(Queue& queue, int count, const View& table) {
  launch(queue, {"write_count", {.bytes = table.bytes()}}, write_count, {1, 1}, count,
         table.row<double>(0));
}

}  // namespace warplight::ops
