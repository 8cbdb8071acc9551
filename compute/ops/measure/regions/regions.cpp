#include <algorithm>
#include <atomic>

#include "compute/core/value/noise.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/objects/objects.hpp"
#include "compute/ops/measure/regions/kernels.hpp"

namespace warplight::ops {
namespace {

template <class T>
void add_row_to_sums(const RegionSums& regions, int y) {
  const int* row = regions.labels.row<int>(y);
  const int channels = regions.intensity.channels;
  for (int start = 0, end = 0; start < regions.labels.width; start = end) {
    while (end < regions.labels.width && row[end] == row[start]) ++end;
    if (row[start] <= 0) continue;
    const double length = end - start;
    double* sums = regions.of(row[start]);
    const auto add = [&](double amount) {
      std::atomic_ref(*sums++).fetch_add(amount, std::memory_order_relaxed);
    };
    for (const double amount : {length, length * (start + end - 1) / 2, length * y}) add(amount);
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

/// Labels the input if it is a mask. The sums are found if they are wanted, or needed for the
/// count: labels from elsewhere may skip numbers.
Census take_census(Call& call, bool wants_sums) {
  Census census;
  RegionSums& regions = census.regions;
  regions.intensity = call.input_count() > 1 ? call.in(1) : ConstView{.channels = 0};
  const Objects objects = objects_of(call);
  const bool is_mask = !objects.mask.by_value;
  if (is_mask) {
    const Storage storage = call.temporary(labels_layout(call).shape);
    census.objects = label_objects(call, {objects.mask, storage.view().row<int>(0)});
    census.labels = {.labels = storage.view(), .highest = census.objects, .storage = storage};
  } else {
    census.labels = dense_labels_of(call, objects);
  }
  regions.labels = census.labels.labels;
  regions.highest_label = census.labels.highest;
  regions.numbers = census.labels.numbers.data();
  if (regions.highest_label > 0 && (wants_sums || !is_mask)) {
    census.sums = call.temporary(Shape::table(regions.highest_label, regions.columns()));
    regions.sums = census.sums.view().row<double>(0);
    census.objects = sum_regions(call, regions);
  }
  call.figure("objects", census.objects);
  return census;
}

void measure_regions(Call& call) {
  std::vector<std::string> columns = {"label", "area", "centroid_x", "centroid_y"};
  const int channels = call.input_count() > 1 ? call.shape(1).channels : 0;
  for (int c = 0; c < channels; ++c) {
    columns.push_back("mean_intensity" +
                      (channels > 1 ? "_" + channel_name(call.layout(1), c) : ""));
  }
  Census census = take_census(call, true);
  if (const auto& spacing = call.facts().placement.spacing) {
    columns.push_back(fmt::format("area_{}2", spacing->unit));
    census.regions.pixel_area = spacing->x * spacing->y;
  }
  const View table = call.make(0, table_layout(census.objects, columns)).view();
  if (census.objects == 0) return;
  const RegionSums& regions = census.regions;
  if (launched<launch_region_table>(call, regions, table)) return;
  for (int label = 1, row = 0; label <= regions.highest_label; ++label) {
    if (regions.of(label)[0] > 0) regions.describe(label, table.row<double>(row++));
  }
}

void count_objects(Call& call) { set_number_result(call, take_census(call, false).objects); }

std::vector<Layout> regions_layout(const Request& request) {
  require_mask(request);
  const Shape& labels = request.shape();
  const Shape& image = request.shape(request.input_count() - 1);
  if (image.rows != labels.rows || image.cols != labels.cols) {
    throw Error("the labels are {}×{}, but with= is {}; name an image of their size", labels.cols,
                labels.rows, size_text(image));
  }
  return {};
}

CaseList regions_cases() {
  CaseList cases = mask_cases({"", "binary=true"})();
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
      .cases = regions_cases,
      .variants = cpu_and_gpu(measure_regions,
                              "All cores add runs of pixels to their labels' sums.", "tuned",
                              "Each thread sums down a column in registers, and adds to a "
                              "label's totals only as it leaves the object."),
  };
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
  };
}

}  // namespace warplight::ops
