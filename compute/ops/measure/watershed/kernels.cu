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

// Most pixels are background, and have nothing to do. A thread therefore takes several, a block
// apart, and its first loads for all of them are under way at once.
constexpr int kThreads = 256;
constexpr int kEach = 8;

Grid grid_for(int count) { return grid_along(divide_up(count, kEach), kThreads); }

/// Calls `work(index)` for each of this thread's indices for which `is_wanted(index)` holds.
template <class IsWanted, class Work>
__device__ __forceinline__ void for_each_wanted(int count, const IsWanted& is_wanted,
                                                const Work& work) {
  const unsigned first = blockIdx.x * kThreads * kEach + threadIdx.x;
  unsigned wanted = 0;
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    const unsigned index = first + i * kThreads;
    wanted |=
        is_wanted(min(index, count - 1U)) && index < static_cast<unsigned>(count) ? 1U << i : 0;
  }
#pragma unroll 1
  for (int i = 0; wanted != 0; ++i, wanted >>= 1) {
    if ((wanted & 1) != 0) work(static_cast<int>(first + i * kThreads));
  }
}

/// Pixels in any order.
struct List {
  int* pixels;
  int* count;

  __device__ void add(int pixel) const { pixels[atomicAdd(count, 1)] = pixel; }
};

// The background points to -1.
__global__ void point_uphill(Landscape land, int* summits, List tops) {
  for_each_wanted(
      land.width * land.rows,
      [&](unsigned pixel) {
        const bool is_object = __ldg(land.objects + pixel) != 0;
        if (!is_object) summits[pixel] = -1;
        return is_object;
      },
      [&](int pixel) {
        const int row = pixel / land.width;
        const int x = pixel - row * land.width;
        const Landscape::Slope slope = land.slope_at(x, row);
        const bool is_seed = land.seed_at(x, row) != 0;
        summits[pixel] = is_seed ? pixel : slope.uphill;
        if (slope.is_top && !is_seed) tops.add(pixel);
      });
}

__global__ void find_peaks(Landscape land, const int* tops, int count, bool* peaks) {
  if (thread_index() >= count) return;
  const int pixel = tops[thread_index()];
  peaks[pixel] = land.is_peak(pixel % land.width, pixel / land.width);
}

__global__ void mark_peaks(Landscape land, const int* tops, int count, const bool* peaks,
                           int* summits) {
  if (thread_index() >= count) return;
  const int pixel = tops[thread_index()];
  if (land.is_marker(peaks, pixel % land.width, pixel / land.width)) summits[pixel] = pixel;
}

// Each thread publishes how far it has come, so the paths of the others shorten as it climbs.
__global__ void climb(int count, int most_steps, int* next, int* is_unfinished) {
  for_each_wanted(
      count, [&](unsigned start) { return next[start] >= 0; },
      [&](int start) {
        int at = next[start];
        for (int step = 0; step < most_steps; ++step) {
          const int further = load_atomically(next + at);
          if (further == at) return;
          store_atomically(next + start, at = further);
        }
        *is_unfinished = 1;
      });
}

// Only a few rows run at once, so a long path that leads to later rows is not shortened by others.
// Each short climb leaves every step many times as long.
void launch_climb(Queue& queue, int count, int* next) {
  constexpr int kMostSteps = 128;
  int* is_unfinished = queue.scratch<int>(1);
  queue.timed({"climb", {.bytes = 8.0 * count}}, [&] {
    do {
      queue.zero(is_unfinished, sizeof(int));
      launch(queue, {"climb"}, climb, grid_for(count), count, kMostSteps, next, is_unfinished);
    } while (queue.read(is_unfinished) != 0);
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

struct NumberBasin {
  int* basin_of_summit;
  int* summit_of_basin;

  __device__ void operator()(int summit, int basin) const {
    basin_of_summit[summit] = basin;
    summit_of_basin[basin] = summit;
  }
};

// `keys` comes with each basin's summit.
__global__ void found_basins(Landscape land, const bool* peaks, Basins basins, int* keys) {
  const auto basin = static_cast<int>(thread_index());
  if (basin >= basins.count) return;
  const int summit = keys[basin];
  basins.groups[basin] = basin;
  keys[basin] = land.key_of(summit);
  basins.marked[basin] = land.is_marker(peaks, summit % land.width, summit / land.width);
}

// Replaces each index that is not negative by its entry in `table`, and with `clears` the others by
// 0.
__global__ void look_up(int count, int* indices, const int* table, bool clears) {
  const unsigned first = blockIdx.x * kThreads * kEach + threadIdx.x;
  const auto exists = [&](int i) { return first + i * kThreads < static_cast<unsigned>(count); };
  int own[kEach];
#pragma unroll
  for (int i = 0; i < kEach; ++i) own[i] = exists(i) ? indices[first + i * kThreads] : -1;
  int found[kEach];
#pragma unroll
  for (int i = 0; i < kEach; ++i) found[i] = own[i] < 0 ? 0 : table[own[i]];
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    if (own[i] >= 0 || (clears && exists(i))) indices[first + i * kThreads] = found[i];
  }
}

__global__ void find_shores(Landscape land, const int* basin_of, List shores) {
  const unsigned last = land.width * land.rows - 1;
  for_each_wanted(
      land.width * land.rows,
      [&](unsigned pixel) {
        // In a plane, nearly all pixels are ruled out by a look that ignores the ends of rows.
        const int own = basin_of[pixel];
        bool meets = land.depth > 1;
        for (const int step : {1, land.width - 1, land.width, land.width + 1}) {
          const int other = __ldg(basin_of + min(pixel + step, last));
          meets |= other >= 0 && other != own;
        }
        return meets && own >= 0;
      },
      [&](int pixel) {
        bool has_pass = false;
        land.for_each_pass(basin_of, pixel % land.width, pixel / land.width,
                           [&](Pass) { has_pass = true; });
        if (has_pass) shores.add(pixel);
      });
}

__global__ void choose_passes(Landscape land, const int* shores, int count, const int* basin_of,
                              Basins basins) {
  if (thread_index() >= count) return;
  const int pixel = shores[thread_index()];
  const int ours = basins.groups[basin_of[pixel]];
  land.for_each_pass(basin_of, pixel % land.width, pixel / land.width, [&](Pass pass) {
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

void merge_basins(Queue& queue, const Landscape& land, const int* basin_of, const List& shores,
                  Basins& basins) {
  int* changed = queue.scratch<int>(1);
  queue.timed({"merge basins", {.bytes = 8.0 * land.width * land.rows}}, [&] {
    queue.zero(shores.count, sizeof(int));
    launch(queue, {"find_shores"}, find_shores, grid_for(land.width * land.rows), land, basin_of,
           shores);
    const int count = queue.read(shores.count);
    do {
      queue.zero(changed, sizeof(int));
      queue.zero(basins.best, basins.count * sizeof(Pass));
      launch(queue, {"choose_passes"}, choose_passes, grid_along(count), land, shores.pixels, count,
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
  int* summits = queue.scratch<int>(pixels);
  const List list{queue.scratch<int>(pixels), queue.scratch<int>(1)};
  queue.timed({"point_uphill", sweep}, [&] {
    queue.zero(list.count, sizeof(int));
    queue.zero(peaks, pixels);
    launch(queue, {"point_uphill"}, point_uphill, grid_for(pixels), land, summits, list);
  });
  const int tops = queue.read(list.count);
  const Label finding{"find peaks"};
  const double search = 4.0 * job.min_distance * job.min_distance * (2 * job.min_planes + 1);
  in_bands(queue, finding, tops, search, [&](int first, int count) {
    launch(queue, finding, find_peaks, grid_along(count, 64), land, list.pixels + first, count,
           peaks);
  });
  launch(queue, {"mark_peaks"}, mark_peaks, grid_along(tops, 64), land, list.pixels, tops, peaks,
         summits);
  launch_climb(queue, pixels, summits);

  const Ranking ranking(queue, "count basins", pixels, IsSummit{summits});
  const int count = ranking.total();
  Basins basins{count, queue.scratch<int>(count), queue.scratch<int>(count),
                queue.scratch<bool>(count), queue.scratch<Pass>(count)};
  int* basin_of_summit = list.pixels;
  int* keys = queue.scratch<int>(count);
  ranking.for_each("number basins", NumberBasin{basin_of_summit, keys});
  launch(queue, {"found_basins"}, found_basins, grid_along(count, 64), land, peaks, basins, keys);
  int* basin_of = summits;
  launch(queue, {"look up basins", sweep}, look_up, grid_for(pixels), pixels, basin_of,
         basin_of_summit, false);

  merge_basins(queue, land, basin_of, list, basins);
  queue.timed({"look up groups", sweep}, [&] {
    launch(queue, {"look up keys"}, look_up, grid_for(count), count, basins.groups, keys, false);
    launch(queue, {"look up groups"}, look_up, grid_for(pixels), pixels, basin_of, basins.groups,
           true);
  });
  const Mask parts{.pixels = as_view(basin_of, DType::i32),
                   .inverted = false,
                   .by_value = true,
                   .planes = job.mask.planes};
  return launch_label(queue, {parts, job.labels, job.diagonals});
}

}  // namespace warplight::ops

WARPLIGHT_GRID(warplight::ops::ReadHeights);
