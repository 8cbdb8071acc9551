#include <algorithm>

#include "compute/core/value/noise.hpp"
#include "compute/ops/common/volumes.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/regions/census.hpp"

namespace warplight::ops {
namespace {

Wanted wanted_by(const Request& request) {
  return request.arguments().integer("measures") == 0 ? Wanted::details : Wanted::sums;
}

RegionRow row_for(const Request& request, const RegionSums& regions) {
  const PixelSpacing spacing = request.facts().placement.spacing.value_or(PixelSpacing{});
  return {regions,
          request.shape().planes > 1,
          !spacing.unit.empty(),
          {spacing.x, spacing.y, spacing.z}};
}

/// In the order in which RegionRow writes them.
std::vector<std::string> columns_for(const Request& request) {
  const bool has_z = request.shape().planes > 1;
  const std::string unit = request.facts().placement.spacing.value_or(PixelSpacing{}).unit;
  std::vector<std::string> columns = {"label", "area", "centroid_x", "centroid_y"};
  const auto add = [&](bool are_wanted, std::initializer_list<std::string> names) {
    if (are_wanted) columns.insert(columns.end(), names);
  };
  const auto add_for_channels = [&](const std::string& measure) {
    const int channels = request.input_count() > 1 ? request.shape(1).channels : 0;
    for (int c = 0; c < channels; ++c) {
      std::string name =
          measure + "_intensity" + (channels > 1 ? "_" + channel_name(request.layout(1), c) : "");
      if (std::ranges::count(columns, name) > 0) name += fmt::format("_{}", c);
      columns.push_back(std::move(name));
    }
  };
  add(has_z, {"z"});
  add_for_channels("mean");
  add(!unit.empty(), {has_z ? "volume_" + unit + "3" : "area_" + unit + "2"});
  if (wanted_by(request) != Wanted::details) return columns;
  add(true, {"bbox_x", "bbox_y"});
  add(has_z, {"bbox_z"});
  add(true, {"bbox_width", "bbox_height"});
  add(has_z, {"bbox_depth"});
  add(true, {"axis_major_length", "axis_minor_length"});
  add(!has_z, {"orientation", "eccentricity", "perimeter", "circularity", "solidity"});
  add(!unit.empty(), {"axis_major_" + unit, "axis_minor_" + unit});
  add(!unit.empty() && !has_z, {"perimeter_" + unit});
  for (const char* measure : {"min", "max", "sum", "std"}) add_for_channels(measure);
  return columns;
}

void measure_regions(Call& call) {
  const Census census = take_census(call, wanted_by(call));
  write_rows(dispatcher_of(call), row_for(call, census.regions),
             call.make(0, table_layout(census.objects, columns_for(call))).view());
}

void count_objects(Call& call) {
  set_number_result(call, take_census(call, Wanted::count).objects);
}

Value regions_in_tiles(TiledCall& whole) {
  const Census census = take_census(whole, wanted_by(whole));
  const Layout layout = table_layout(census.objects, columns_for(whole));
  const Storage table = Storage::allocate(layout.shape);
  write_rows(Dispatcher(nullptr), row_for(whole, census.regions), table.view());
  return Value(table, layout.facts);
}

Value count_in_tiles(TiledCall& whole) {
  const Layout layout = table_layout(1, {"count"});
  const Storage table = Storage::allocate(layout.shape);
  table.view().set(0, 0, 0, 1.0 * take_census(whole, Wanted::count).objects);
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
      if (turn % 4 == 2) inputs[0] = inputs[0].with_facts({.role = Role::labels});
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
          "Makes a table with a row for each label: its area, its centroid in pixel indices, its "
          "shape, and its intensities in raw counts. Intensities come from with=, or else from the "
          "pipeline's input, which follows any crop, flip, turn or resize. Whole numbers of which "
          "several are not zero are labels, and keep their numbers. A mask is labelled first.",
      .inputs = {image_input(), intensity},
      .parameters = {choice("measures", {"all", "basic"})
                         .help("basic leaves out all but the area, the centroid and the means, and "
                               "is quicker."),
                     binary_parameter()},
      .layout = regions_layout,
      .cases =
          [] {
            return with_intensities(mask_cases({"", "binary=true", "", "measures=basic"})());
          },
      .variants = cpu_and_gpu(
          measure_regions, "All cores add runs of pixels to their labels' sums.", "tuned",
          "A warp holds a tile in registers, and adds to the totals of each label in it once."),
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
