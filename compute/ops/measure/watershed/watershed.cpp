#include <algorithm>
#include <mutex>

#include "compute/core/value/noise.hpp"
#include "compute/ops/common/volumes.hpp"
#include "compute/ops/drawing/drawing.hpp"
#include "compute/ops/measure/distance/kernels.hpp"
#include "compute/ops/measure/label/tiles.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/objects/objects.hpp"
#include "compute/ops/measure/watershed/kernels.hpp"

namespace warplight::ops {
namespace {

enum Input : std::uint8_t { kSeeds = 1, kHeight };

Layout split_layout(const Request& request) {
  if (request.has_input(kSeeds)) require_numbers_under(request, kSeeds, "seeds");
  if (request.has_input(kHeight) && (request.shape(kHeight).channels > 1 ||
                                     !request.shape(kHeight).has_grid_of(request.shape()))) {
    throw Error("the height must be one channel of the mask's size, not a {}",
                describe(request.shape(kHeight)));
  }
  return labels_layout(request);
}

/// Every other case gets seeds, and half of those a height too.
CaseList with_seeds(CaseList cases) {
  for (std::size_t turn = 1; turn < cases.size(); turn += 2) {
    cases[turn].inputs = [turn, mask = std::move(cases[turn].inputs)] {
      std::vector<Value> inputs = mask();
      const Shape shape = inputs[0].shape();
      const Storage seeds = Storage::allocate(shape.with_dtype(DType::u16));
      set_each_sample(seeds.view(), [](int x, int y, int) {
        const int number = 1 + x / 19 + y;
        return x % 19 < 2 && y % 7 == 0 && x + y < 150 ? 1.0 * number : 0;
      });
      inputs.emplace_back(seeds, Facts{.role = Role::labels});
      if (turn % 4 == 1) inputs.push_back(noise_of(shape, turn));
      return inputs;
    };
  }
  return cases;
}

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
  const int objects = label_objects(call, {job.mask, job.labels, job.diagonals});
  Storage distances;
  if (job.heights == nullptr) {
    call.phase("distance");
    distances = call.temporary(shape.with_dtype(DType::f32));
    distance_by_parabolas(job.mask, job.metric, distances.view());
  }
  Array<bool> has_seed;
  if (const ConstView& seeds = job.seeds.pixels; seeds.data != nullptr) {
    has_seed = dispatcher_of(call).zeros<bool>(objects + 1);
    const FindSeeds find{job.seeds, job.labels, has_seed.data()};
    for_each_row(seeds, [&](int y) {
      for (int x = 0; x < seeds.width; ++x) find(x, y);
    });
  }
  const Landscape land(job, job.heights != nullptr ? job.heights : distances.view().row<float>(0),
                       has_seed.data());

  call.progress(0.3);
  call.phase("basins");
  const std::array storage = {call.temporary(shape.with_dtype(DType::u8)),
                              call.temporary(shape.with_dtype(DType::u8)), call.temporary(shape),
                              call.temporary(shape)};
  bool* peaks = storage[0].view().row<bool>(0);
  bool* markers = storage[1].view().row<bool>(0);
  int* parents = storage[2].view().row<int>(0);
  int* summits = storage[3].view().row<int>(0);
  for_each_pixel_of(land, [&](int x, int y, int pixel) {
    const auto slope =
        job.labels[pixel] != 0 ? land.slope_at(x, y) : Landscape::Slope{pixel, false};
    parents[pixel] = slope.uphill;
    peaks[pixel] = slope.is_top && land.is_peak(x, y);
  });
  call.progress(0.5);
  for_each_pixel_of(land, [&](int x, int y, int pixel) {
    markers[pixel] = land.is_marker(peaks, x, y);
    if (markers[pixel]) parents[pixel] = pixel;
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
    summits[pixel] = job.labels[pixel] == 0 ? 0 : land.key_of(root);
  });
  return label_objects(call,
                       {{.pixels = storage[3].view(), .by_value = true, .planes = shape.planes},
                        job.labels,
                        job.diagonals});
}

/// Returns the number of objects.
int split(Call& call, const Mask& mask, const View& labels) {
  Watershed job = watershed_of(call, mask, labels);
  if (call.has_input(kSeeds)) job.seeds = {call.in(kSeeds), false, true, mask.planes};
  const Dispatcher dispatcher = dispatcher_of(call);
  Array<float> heights;
  if (call.has_input(kHeight)) {
    const ConstView image = call.in(kHeight);
    heights = dispatcher.array<float>(image.samples());
    dispatcher.grid(moving("read heights", image.bytes() + heights.bytes()), image.width,
                    image.height, ReadHeights{image, heights.data()});
    job.heights = heights.data();
  }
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
          "distance to the background from its peaks, or the image in with.height= from its "
          "valleys. An object with seeds is split between those alone. No object is lost, and "
          "labels never merge.",
      .inputs = {image_input(), under_first(optional(grid_input())),
                 under_first(optional(grid_input()), "with.height")},
      .effects = each_pixel(Numbers::labels),
      .parameters = {integer("min_distance", 7)
                         .not_with("with", {})
                         .only_with("marks", {""})
                         .range(1, 200)
                         .slider(1, 50)
                         .unit("px")
                         .help("A peak is the highest point of its object this far along the rows "
                               "and columns. Raise it if objects fall apart; a little less than "
                               "the smallest radius works well."),
                     connectivity_parameter(), binary_parameter(),
                     marks_parameter(
                         "Seeds, in place of with=. Each number starts a part of its own.")},
      .feeds = [](const Step& step) { return painted_for(step, "with"); },
      .layout = split_layout,
      .tolerance = kExact,
      .cases =
          [] {
            return with_seeds(
                mask_cases({"min_distance=3", "min_distance=1", "min_distance=4,connectivity=4",
                            "min_distance=30", "min_distance=3,binary=true"})());
          },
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
  flat.cases = [] {
    return with_seeds(
        volume_mask_cases({"min_distance=3", "min_distance=1", "min_distance=2,connectivity=6",
                           "min_distance=12", "min_distance=3,binary=true"})());
  };
  return for_volumes(std::move(flat),
                     "In 3-D. Along Z, distances and min_distance are scaled by the spacing.");
}

}  // namespace warplight::ops
