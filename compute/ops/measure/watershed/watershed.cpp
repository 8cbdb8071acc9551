#include <algorithm>
#include <mutex>

#include "compute/ops/common/volumes.hpp"
#include "compute/ops/measure/distance/kernels.hpp"
#include "compute/ops/measure/label/tiles.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/objects/objects.hpp"
#include "compute/ops/measure/watershed/kernels.hpp"

namespace warplight::ops {
namespace {

Watershed watershed_of(const Call& call, const Mask& mask, const View& labels) {
  require_numbered_pixels(call.shape());
  const int min_distance = call.arguments().integer("min_distance");
  // In sixteenths, squared distances are exact in f32, so the CPU and the GPU meet the same ties.
  const double z_squared = std::max(std::round(16 / std::pow(planes_per_pixel(call), 2)), 1.0) / 16;
  return {mask,
          labels.row<int>(0),
          joins_diagonals(call),
          min_distance,
          radius_in_planes(call, min_distance),
          {.z_squared = static_cast<float>(z_squared)}};
}

template <class Work>
void for_each_pixel_of(const Landscape& land, const Work& work) {
  for_each_band(land.rows, 10.0 * land.width, [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      for (int x = 0; x < land.width; ++x) work(x, y, y * land.width + x);
    }
  });
}

/// Every pass between two basins, the highest first.
std::vector<Pass> passes_between(const Landscape& land, const int* summits) {
  std::vector<Pass> passes;
  std::mutex mutex;
  for_each_band(land.rows, 10.0 * land.width, [&](int first, int end) {
    std::vector<Pass> found;
    for (int y = first; y < end; ++y) {
      for (int x = 0; x < land.width; ++x) {
        land.for_each_pass(summits, x, y, [&](Pass pass) { found.push_back(pass); });
      }
    }
    std::sort(found.begin(), found.end(), std::greater{});
    const std::scoped_lock lock(mutex);
    const auto middle = passes.insert(passes.end(), found.begin(), found.end());
    std::inplace_merge(passes.begin(), middle, passes.end(), std::greater{});
  });
  return passes;
}

int watershed_on_cpu(Call& call, const Watershed& job) {
  const Shape shape = labels_layout(call).shape;
  const Storage heights = call.temporary(shape.with_dtype(DType::f32));
  label_objects(call, {job.mask, job.labels, job.diagonals});
  call.phase("distance");
  distance_by_parabolas(job.mask, job.metric, heights.view());
  const Landscape land(job, heights.view().row<float>(0));

  call.progress(0.3);
  call.phase("basins");
  const std::array storage = {call.temporary(shape.with_dtype(DType::u8)),
                              call.temporary(shape.with_dtype(DType::u8)), call.temporary(shape),
                              call.temporary(shape)};
  bool* peaks = storage[0].view().row<bool>(0);
  bool* markers = storage[1].view().row<bool>(0);
  int* parents = storage[2].view().row<int>(0);
  int* summits = storage[3].view().row<int>(0);
  for_each_pixel_of(land, [&](int x, int y, int pixel) { peaks[pixel] = land.is_peak(x, y); });
  call.progress(0.5);
  for_each_pixel_of(land, [&](int x, int y, int pixel) {
    markers[pixel] = land.is_marker(peaks, x, y);
    parents[pixel] = job.labels[pixel] == 0 || markers[pixel] ? pixel : land.uphill_from(x, y);
  });
  // On one core, since climbing shortens the paths of others: a ridge is walked only once.
  for (int pixel = 0; pixel < shape.samples(); ++pixel) {
    summits[pixel] = root_in(parents, pixel);
  }

  call.progress(0.7);
  call.phase("flood");
  const std::vector<Pass> passes = passes_between(land, summits);
  for (const Pass pass : passes) {
    const int ours = root_in(parents, summits[land.near_side(pass)]);
    const int theirs = root_in(parents, summits[land.far_side(pass)]);
    if (!markers[ours]) {
      parents[ours] = theirs;
    } else if (!markers[theirs]) {
      parents[theirs] = ours;
    }
  }
  for_each_pixel_of(land, [&](int, int, int pixel) {
    int root = summits[pixel];
    while (parents[root] != root) root = parents[root];
    summits[pixel] = job.labels[pixel] == 0 ? 0 : root + 1;
  });
  return label_objects(call,
                       {{.pixels = storage[3].view(), .by_value = true, .planes = shape.planes},
                        job.labels,
                        job.diagonals});
}

/// Returns the number of objects.
int split(Call& call, const Mask& mask, const View& labels) {
  const Watershed job = watershed_of(call, mask, labels);
  if constexpr (kBuiltWithCuda) {
    if (cuda::Queue* queue = queue_of(call)) return launch_watershed(*queue, job);
  }
  return watershed_on_cpu(call, job);
}

void run_watershed(Call& call) {
  call.figure("objects", split(call, parting_of(call), call.out()));
}

Value watershed_at_once(TiledCall& whole, bool by_value) {
  const Layout layout = labels_layout(whole);
  require_numbered_pixels(layout.shape);
  Storage labels;
  whole.pass(std::array{whole_of(layout.shape)}, [&](Call& call, int /*index*/) {
    const Storage made = call.temporary(layout.shape);
    const int count = split(call, mask_of(call, by_value), made.view());
    labels = call.device() != nullptr ? call.device()->transfer(ConstStorage(made)) : made;
    return [&whole, count] { whole.figure("objects", count); };
  });
  return Value(std::move(labels), layout.facts);
}

/// Nothing floods from one object to another, so a tile needs no more than its own objects whole.
Value watershed_in_tiles(TiledCall& whole) {
  const bool by_value = parts_by_value(whole);
  DerivedMask parts{tiles_of(whole_of(whole.shape()), size_with_margin(whole))};
  const std::vector<Tile> tiles = overlapping(parts.own_tiles, whole.shape());
  parts.reads = around_objects(whole, parts.own_tiles);
  // An object that runs through everything would be flooded again for each tile that it touches.
  const auto reads_most = [all = whole_of(whole.shape()).rows_in_all()](const Tile& read) {
    return 2 * read.rows_in_all() > all;
  };
  if (std::ranges::count_if(parts.reads, reads_most) > 4) return watershed_at_once(whole, by_value);
  parts.make = [by_value, tiles, reads = parts.reads](Call& call, int index) {
    const Storage all = call.temporary(labels_layout(call).shape);
    split(call, mask_of(call, by_value), all.view());
    const Storage own = call.temporary(shape_of_tile(all.shape, tiles[index]));
    dispatcher_of(call).copy_shared_rows(all.view(), reads[index], own.view(), tiles[index]);
    return ConstStorage(own);
  };
  return labels_value(
      whole, {whole, {{.by_value = true}, nullptr, joins_diagonals(whole)}, std::move(parts)});
}

}  // namespace

Operation watershed() {
  return {
      .name = "watershed",
      .title = "Split touching objects",
      .summary =
          "Splits the objects of a mask at their necks, and labels the parts. It floods the "
          "distance to the background from its peaks. No object is lost, and labels never merge.",
      .inputs = {image_input()},
      .effects = each_pixel(Numbers::labels),
      .parameters = {integer("min_distance", 7)
                         .range(1, 200)
                         .slider(1, 50)
                         .unit("px")
                         .help("A peak is the highest point of its object this far along the rows "
                               "and columns. Raise it if objects fall apart; a little less than "
                               "the smallest radius works well."),
                     connectivity_parameter(), binary_parameter()},
      .layout = labels_layout,
      .tolerance = kExact,
      .cases = mask_cases({"min_distance=3", "min_distance=1", "min_distance=4,connectivity=4",
                           "min_distance=30", "min_distance=3,binary=true"}),
      .variants =
          cpu_and_gpu(run_watershed,
                      "Pixels climb to their summits, and the basins merge in the order of their "
                      "sorted passes.",
                      "tuned",
                      "Borůvka's algorithm replaces the queue of a flood: all "
                      "basins cross their highest pass at once."),
      .in_tiles = watershed_in_tiles,
  };
}

Operation watershed_in_3d(Operation flat) {
  flat.parameters[1] = volume_connectivity_parameter();
  flat.cases =
      volume_mask_cases({"min_distance=3", "min_distance=1", "min_distance=2,connectivity=6",
                         "min_distance=12", "min_distance=3,binary=true"});
  return for_volumes(std::move(flat),
                     "In 3-D. Along Z, distances and min_distance are scaled by the spacing.");
}

}  // namespace warplight::ops
