#include <algorithm>
#include <atomic>

#include "compute/core/value/noise.hpp"
#include "compute/ops/common/volumes.hpp"
#include "compute/ops/measure/label/tiles.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/objects/objects.hpp"
#include "compute/ops/measure/regions/kernels.hpp"

namespace warplight::ops {
namespace {

template <class T>
void add_row_to_sums(const RegionSums& regions, int y) {
  const int* row = regions.labels.row<int>(y);
  const int channels = regions.intensity.channels;
  const int z = y / regions.height;
  for (int start = 0, end = 0; start < regions.labels.width; start = end) {
    while (end < regions.labels.width && row[end] == row[start]) ++end;
    if (row[start] <= 0) continue;
    const double length = end - start;
    double* sums = regions.of(row[start]);
    const auto add = [&](double amount) {
      if (amount != 0) std::atomic_ref(*sums).fetch_add(amount, std::memory_order_relaxed);
      ++sums;
    };
    for (const double amount :
         {length, length * (start + end - 1) / 2, length * (y - z * regions.height), length * z})
      add(amount);
    for (int c = 0; c < channels; ++c) {
      const T* samples = regions.intensity.row<T>(y) + c;
      double sum = 0;
      for (int x = start; x < end; ++x) sum += samples[x * channels];
      add(sum);
    }
  }
}

/// Returns how many labels have any pixels.
int sum_regions(Call& call, const RegionSums& regions) {
  if constexpr (kBuiltWithCuda) {
    if (cuda::Queue* queue = queue_of(call)) return launch_region_sums(*queue, regions);
  }
  call.phase("sum regions");
  std::fill(regions.sums, regions.of(regions.highest_label + 1), 0.0);
  with_pixel_type(regions.intensity.dtype, [&]<class T>(T) {
    for_each_row(regions.labels, [&](int y) { add_row_to_sums<T>(regions, y); });
  });
  int present = 0;
  for (int label = 1; label <= regions.highest_label; ++label) present += regions.of(label)[0] > 0;
  return present;
}

struct Census {
  RegionSums regions{};
  int objects = 0;
  DenseLabels labels;
  Storage sums;
};

/// Finds the sums, if there are any labels, and counts the objects that have pixels.
void add_up(Call& call, Census& census) {
  RegionSums& regions = census.regions;
  regions.labels = census.labels.labels;
  regions.height = call.shape().rows;
  regions.intensity = call.input_count() > 1 ? call.in(1) : ConstView{.channels = 0};
  regions.highest_label = census.labels.highest;
  regions.numbers = census.labels.numbers.data();
  if (regions.highest_label == 0) return;
  census.sums = call.temporary(Shape::table(regions.highest_label, regions.columns()));
  regions.sums = census.sums.view().row<double>(0);
  census.objects = sum_regions(call, regions);
}

/// Labels the input if it is a mask. The sums are found if they are wanted, or needed for the
/// count: labels from elsewhere may skip numbers.
Census take_census(Call& call, bool wants_sums) {
  Census census;
  const Objects objects = objects_of(call);
  const bool is_mask = !objects.mask.by_value;
  if (is_mask) {
    const Storage storage = call.temporary(labels_layout(call).shape);
    census.objects = label_objects(call, {objects.mask, storage.view().row<int>(0)});
    census.labels = {.labels = storage.view(), .highest = census.objects, .storage = storage};
  } else {
    census.labels = dense_labels_of(call, objects);
  }
  if (wants_sums || !is_mask) add_up(call, census);
  call.figure("objects", census.objects);
  return census;
}

/// Names the table's columns, and has `regions` describe an object in those.
std::vector<std::string> columns_for(const Request& request, RegionSums& regions) {
  std::vector<std::string> columns = {"label", "area", "centroid_x", "centroid_y"};
  regions.has_z = request.shape().planes > 1;
  if (regions.has_z) columns.emplace_back("z");
  const int channels = request.input_count() > 1 ? request.shape(1).channels : 0;
  for (int c = 0; c < channels; ++c) {
    std::string name =
        "mean_intensity" + (channels > 1 ? "_" + channel_name(request.layout(1), c) : "");
    if (std::ranges::count(columns, name) > 0) name += fmt::format("_{}", c);
    columns.push_back(std::move(name));
  }
  const std::optional<PixelSpacing>& spacing = request.facts().placement.spacing;
  if (!spacing || spacing->unit.empty()) return columns;
  columns.push_back(regions.has_z ? fmt::format("volume_{}3", spacing->unit)
                                  : fmt::format("area_{}2", spacing->unit));
  regions.pixel_size = spacing->x * spacing->y * (regions.has_z ? spacing->z : 1);
  return columns;
}

void write_table(Call& call, const RegionSums& regions, const View& table) {
  if (table.height == 0 || launched<launch_region_table>(call, regions, table)) return;
  for (int label = 1, row = 0; label <= regions.highest_label; ++label) {
    if (regions.of(label)[0] > 0) regions.describe(label, table.row<double>(row++));
  }
}

void measure_regions(Call& call) {
  Census census = take_census(call, true);
  const std::vector<std::string> columns = columns_for(call, census.regions);
  write_table(call, census.regions, call.make(0, table_layout(census.objects, columns)).view());
}

void count_objects(Call& call) { set_number_result(call, take_census(call, false).objects); }

/// Each object's sums over all tiles, by its label.
std::map<int, std::vector<double>> sums_in_tiles(TiledCall& whole) {
  std::optional<TiledLabels> found;
  if (!goes_by_value(whole)) found.emplace(whole, Labelling{});
  const std::vector<Tile> tiles = found ? found->tiles() : whole.tiles();
  std::map<int, std::vector<double>> all;
  whole.pass(tiles, [&](Call& call, int index) {
    Census census;
    if (found) {
      const Storage own = found->own_labels(call, index);
      census.labels = {own.view(), static_cast<int>(found->numbers_in(index).size()), {}, own};
    } else {
      const ObjectNumbers numbers = scan_objects(call);
      const bool is_empty = numbers.least > numbers.most;
      census.labels = dense_labels_of(
          call, {mask_of(call, true), is_empty ? 0 : static_cast<int>(numbers.least),
                 is_empty ? 0 : static_cast<int>(numbers.most)});
    }
    add_up(call, census);
    census.regions.has_raw_sums = true;
    const int columns = census.regions.columns();
    const Storage table = call.temporary(Shape::table(census.objects, 1 + columns));
    write_table(call, census.regions, table.view());
    return
        [&, index, columns,
         rows = dispatcher_of(call).download(table.view().row<double>(0), table.shape.samples())] {
          for (auto row = rows.begin(); row != rows.end(); row += 1 + columns) {
            const auto label = static_cast<int>(row[0]);
            std::vector<double>& sums = all[found ? found->numbers_in(index)[label - 1] : label];
            sums.resize(columns);
            std::transform(sums.begin(), sums.end(), row + 1, sums.begin(), std::plus{});
            sums[2] += row[1] * tiles[index].rows.first;
            sums[3] += row[1] * tiles[index].planes.first;
          }
        };
  });
  whole.figure("objects", static_cast<double>(all.size()));
  return all;
}

Value regions_in_tiles(TiledCall& whole) {
  std::map<int, std::vector<double>> all = sums_in_tiles(whole);
  RegionSums one{.intensity = {.channels = whole.input_count() > 1 ? whole.shape(1).channels : 0}};
  const Layout layout = table_layout(static_cast<int>(all.size()), columns_for(whole, one));
  const Storage table = Storage::allocate(layout.shape);
  for (int row = 0; auto& [label, sums] : all) {
    one.sums = sums.data();
    one.numbers = &label;
    one.describe(1, table.view().row<double>(row++));
  }
  return Value(table, layout.facts);
}

Value count_in_tiles(TiledCall& whole) {
  const Layout layout = table_layout(1, {"count"});
  const Storage table = Storage::allocate(layout.shape);
  table.view().set(0, 0, 0, static_cast<double>(sums_in_tiles(whole).size()));
  return Value(table, layout.facts);
}

std::vector<Layout> regions_layout(const Request& request) {
  require_mask(request);
  const Shape& labels = request.shape();
  const Shape& image = request.shape(request.input_count() - 1);
  if (!image.has_grid_of(labels)) {
    throw Error(
        "the labels are {}, but with= is {}; name an image of their size",
        size_text(Shape::image(DType::u8, labels.cols, labels.rows, 1).stacked_like(labels)),
        size_text(image));
  }
  return {};
}

CaseList with_intensities(CaseList cases) {
  for (std::size_t turn = 0; turn < cases.size(); ++turn) {
    cases[turn].inputs = [turn, mask = std::move(cases[turn].inputs)] {
      std::vector<Value> inputs = mask();
      Shape shape = inputs[0].shape();
      shape.channels = static_cast<int>(turn % 7);
      if (shape.channels > 0) inputs.push_back(noise_of(shape, turn));
      return inputs;
    };
  }
  return cases;
}

}  // namespace

Operation regions() {
  Port intensity = optional(image_input());
  intensity.defaults_to_pipeline_input = true;
  intensity.lies_under_first = true;
  intensity.takes_any_channels = true;
  return {
      .name = "regions",
      .title = "Measure objects",
      .summary =
          "Makes a table with a row for each label: its area, its centroid in pixel indices, and "
          "its mean intensity in raw counts. Intensities come from with=, or else from the "
          "pipeline's input, which follows any crop, flip, turn or resize. Whole numbers of which "
          "several are not zero are labels, and keep their numbers. A mask is labelled first.",
      .inputs = {image_input(), intensity},
      .parameters = {binary_parameter()},
      .layout = regions_layout,
      .cases =
          [] {
            return with_intensities(mask_cases({"", "binary=true"})());
          },
      .variants = cpu_and_gpu(measure_regions,
                              "All cores add runs of pixels to their labels' sums.", "tuned",
                              "Each thread sums down a column in registers, and adds to a "
                              "label's totals only as it leaves the object."),
      .in_tiles = regions_in_tiles,
  };
}

Operation regions_in_3d(Operation flat) {
  flat.cases = [] { return with_intensities(volume_mask_cases({"", "binary=true"})()); };
  return for_volumes(
      std::move(flat),
      "In 3-D: area counts voxels, z is the centroid's plane, and with a spacing there is a "
      "column such as volume_um3.");
}

Operation count() {
  return {
      .name = "count",
      .title = "Count objects",
      .summary =
          "Makes a table of one number: how many different labels there are, or how many "
          "8-connected objects a mask has.",
      .inputs = {image_input()},
      .parameters = {binary_parameter()},
      .layout =
          [](const Request& request) {
            require_mask(request);
            return table_layout(1, {"count"});
          },
      .tolerance = kExact,
      .cases = mask_cases({"", "binary=true"}),
      .variants =
          cpu_and_gpu(count_objects, "Labels a mask, or finds which labels have any pixels.",
                      "tuned", "The kernels of label, or those of regions."),
      .in_tiles = count_in_tiles,
  };
}

Operation count_in_3d(Operation flat) {
  flat.cases = volume_mask_cases({"", "binary=true"});
  return for_volumes(std::move(flat), "In 3-D, where a voxel has 26 neighbours.");
}

}  // namespace warplight::ops
