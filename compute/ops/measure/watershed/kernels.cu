// A flood takes pixels from a queue one at a time, which a GPU cannot. Borůvka's algorithm gives
// the same merges in a few rounds: in each, every group of basins that has no marker yet joins
// whatever lies over its highest pass, all at once. That at least halves the number of such groups.

#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/measure/distance/kernels.hpp"
#include "compute/ops/measure/label/kernels.hpp"
#include "compute/ops/measure/ranking.cuh"
#include "compute/ops/measure/watershed/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

__global__ void find_peaks(Landscape land, int first_row, int end_row, bool* peaks) {
  const int x = thread_x();
  const int y = first_row + thread_y();
  if (x < land.width && y < end_row) peaks[y * land.width + x] = land.is_peak(x, y);
}

// The background points to -1.
__global__ void point_uphill(Landscape land, const bool* peaks, bool* markers, int* summits) {
  const int x = thread_x();
  const int y = thread_y();
  if (x >= land.width || y >= land.rows) return;
  const int pixel = y * land.width + x;
  const bool marked = land.is_marker(peaks, x, y);
  markers[pixel] = marked;
  summits[pixel] = land.objects[pixel] == 0 ? -1 : marked ? pixel : land.uphill_from(x, y);
}

// Each thread publishes how far it has come, so the paths of the others shorten as it climbs.
__global__ void climb(int count, int most_steps, volatile int* next) {
  const auto start = static_cast<int>(thread_index());
  if (start >= count) return;
  for (int at = next[start], step = 0; at >= 0 && step < most_steps; ++step) {
    const int further = next[at];
    if (further == at) return;
    next[start] = at = further;
  }
}

// Only a few rows run at once, so a long path that leads to later rows is not shortened by others.
// Two short climbs first leave every step a thousand times as long.
void launch_climb(Queue& queue, int count, int* next) {
  queue.timed({"climb", {.bytes = 8.0 * count}}, [&] {
    for (const int most_steps : {32, 32, count}) {
      launch(queue, {"climb"}, climb, grid_along(count), count, most_steps, next);
    }
  });
}

/// One entry for each basin.
struct Basins {
  int count;
  int* groups;  // The basin that leads its group.
  int* joined;  // The same, after this round.
  bool* marked;
  Pass* best;  // The highest pass out of the group that it leads.
};

struct IsSummit {
  const int* summits;

  __device__ bool operator()(int pixel) const { return summits[pixel] == pixel; }
};

struct FoundBasin {
  Basins basins;
  Landscape land;
  const bool* markers;
  int* basin_of_summit;
  int* keys;

  __device__ void operator()(int summit, int basin) const {
    basin_of_summit[summit] = basin;
    basins.groups[basin] = basin;
    keys[basin] = land.key_of(summit);
    basins.marked[basin] = markers[summit];
  }
};

// Replaces each index by its entry in `table`, and one that is negative by `background`.
__global__ void look_up(int pixels, int* indices, const int* table, int background) {
  const auto pixel = static_cast<int>(thread_index());
  if (pixel < pixels) indices[pixel] = indices[pixel] < 0 ? background : table[indices[pixel]];
}

__global__ void choose_passes(Landscape land, const int* basin_of, Basins basins) {
  const int x = thread_x();
  const int y = thread_y();
  if (x >= land.width || y >= land.rows) return;
  land.for_each_pass(basin_of, x, y, [&](Pass pass) {
    const int ours = basins.groups[basin_of[land.near_side(pass)]];
    const int theirs = basins.groups[basin_of[land.far_side(pass)]];
    if (ours == theirs) return;
    if (!basins.marked[ours]) atomicMax(basins.best + ours, pass);
    if (!basins.marked[theirs]) atomicMax(basins.best + theirs, pass);
  });
}

__global__ void cross_passes(Landscape land, const int* basin_of, Basins basins, int* changed) {
  const auto basin = static_cast<int>(thread_index());
  if (basin >= basins.count) return;
  int leader = basins.groups[basin];
  if (const Pass pass = basins.best[basin]; pass != 0) {
    const int near = basins.groups[basin_of[land.near_side(pass)]];
    const int other = near != basin ? near : basins.groups[basin_of[land.far_side(pass)]];
    // Two groups that choose each other would make a loop, so the earlier stays.
    if (basins.best[other] != pass || other < basin) leader = other;
    *changed = 1;
  }
  basins.joined[basin] = leader;
}

void merge_basins(Queue& queue, const Landscape& land, const int* basin_of, Basins& basins) {
  int* changed = queue.scratch<int>(1);
  queue.timed({"merge basins", {.bytes = 8.0 * land.width * land.rows}}, [&] {
    do {
      queue.zero(changed, sizeof(int));
      queue.zero(basins.best, basins.count * sizeof(Pass));
      launch(queue, {"choose_passes"}, choose_passes, grid_over(land.width, land.rows), land,
             basin_of, basins);
      launch(queue, {"cross_passes"}, cross_passes, grid_along(basins.count), land, basin_of,
             basins, changed);
      launch_climb(queue, basins.count, basins.joined);
      int* const spare = basins.groups;
      basins.groups = basins.joined;
      basins.joined = spare;
      queue.checkpoint();
    } while (queue.read(changed) != 0);
  });
}

}  // namespace

int launch_watershed(Queue& queue, const Watershed& job) {
  const int width = job.mask.pixels.width;
  const int height = job.mask.pixels.height;
  const int pixels = width * height;
  const Cost sweep{.bytes = 8.0 * pixels};
  const auto as_view = [&](void* data, DType dtype) {
    return View{static_cast<std::byte*>(data), dtype, width, height, 1, std::ptrdiff_t{4} * width};
  };
  // The result's memory holds the objects until the last step.
  const int objects = launch_label(queue, {job.mask, job.labels, job.diagonals});
  if (objects == 0) return 0;
  auto* distances = job.heights == nullptr ? queue.scratch<float>(pixels) : nullptr;
  if (distances != nullptr)
    launch_distance(queue, job.mask, job.metric, as_view(distances, DType::f32));
  bool* has_seed = job.seeds.pixels.data != nullptr ? queue.scratch<bool>(objects + 1) : nullptr;
  if (has_seed != nullptr) {
    queue.timed({"find seeds", sweep}, [&] {
      queue.zero(has_seed, objects + 1);
      launch_grid(queue, {"find seeds"}, width, height, FindSeeds{job.seeds, job.labels, has_seed});
    });
  }
  const Landscape land(job, distances != nullptr ? distances : job.heights, has_seed);

  auto* peaks = queue.scratch<bool>(pixels);
  auto* markers = queue.scratch<bool>(pixels);
  int* summits = queue.scratch<int>(pixels);
  const Label finding{"find_peaks", sweep};
  in_bands(queue, finding, height,
           4.0 * job.min_distance * job.min_distance * (2 * job.min_planes + 1) * width,
           [&](int first, int count) {
             launch(queue, finding, find_peaks, grid_over(width, count), land, first, first + count,
                    peaks);
           });
  launch(queue, {"point_uphill", sweep}, point_uphill, grid_over(width, height), land, peaks,
         markers, summits);
  launch_climb(queue, pixels, summits);

  const Ranking ranking(queue, "count basins", pixels, IsSummit{summits});
  const int count = ranking.total();
  Basins basins{count, queue.scratch<int>(count), queue.scratch<int>(count),
                queue.scratch<bool>(count), queue.scratch<Pass>(count)};
  int* basin_of_summit = queue.scratch<int>(pixels);
  int* keys = queue.scratch<int>(count);
  ranking.for_each("number basins", FoundBasin{basins, land, markers, basin_of_summit, keys});
  int* basin_of = summits;
  launch(queue, {"look up basins", sweep}, look_up, grid_along(pixels), pixels, basin_of,
         basin_of_summit, -1);

  merge_basins(queue, land, basin_of, basins);
  queue.timed({"look up groups", sweep}, [&] {
    launch(queue, {"look up keys"}, look_up, grid_along(count), count, basins.groups, keys, 0);
    launch(queue, {"look up groups"}, look_up, grid_along(pixels), pixels, basin_of, basins.groups,
           0);
  });
  return launch_label(
      queue,
      {{.pixels = as_view(basin_of, DType::i32), .by_value = true, .planes = job.mask.planes},
       job.labels,
       job.diagonals});
}

}  // namespace warplight::ops

WARPLIGHT_GRID(warplight::ops::ReadHeights);
