#include "compute/ops/measure/compare/kernels.hpp"
#include "compute/ops/measure/compare/scores.hpp"
#include "compute/ops/measure/mask.hpp"
#include "compute/ops/measure/measurement.hpp"

namespace warplight::ops {
namespace {

constexpr int kSide = ImagePair::kWindow;

ImagePair pair_of(Call& call) {
  const double full_a = full_scale(call.shape(0).dtype);
  const double full_b = full_scale(call.shape(1).dtype);
  const bool raw = call.arguments().boolean("raw");
  double range = call.arguments().real("data_range");
  if (range == 0) range = raw ? greater(full_a, full_b) : 1;
  const ImagePair pair{call.in(0), call.in(1), raw ? 1 : 1 / full_a, raw ? 1 : 1 / full_b, range};
  if (!pair.holds_a_window()) call.note("ssim is missing: it needs at least 7×7 pixels");
  return pair;
}

void scale_row(const ConstView& image, int y, double scale, double* to) {
  with_sample_type(image.dtype, [&]<class T>(T) {
    const T* row = image.row<T>(y);
    for (int i = 0, count = image.row_samples(); i < count; ++i) to[i] = row[i] * scale;
  });
}

/// Adds the errors of row `y` and the windows that start in it. `a` and `b` hold rows `y` onwards,
/// each at its number modulo 7.
WARPLIGHT_VECTORISED ErrorTotals totals_of_row(const ImagePair pair, int y, const double* a,
                                               const double* b, Moments* columns) {
  const std::int64_t count = pair.a.row_samples();
  ErrorTotals totals{};
  for (std::int64_t i = y % kSide * count, end = i + count; i < end; ++i) {
    const double error = std::abs(a[i] - b[i]);
    totals.largest = worse_error(totals.largest, error);
    totals.squares += error * error;
  }
  if (y + kSide > pair.a.height) return totals;
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i) {
    Moments sums{};
    for (int row = 0; row < kSide; ++row) sums.add(a[row * count + i], b[row * count + i]);
    columns[i] = sums;
  }
  const int channels = pair.a.channels;
  for (std::int64_t i = 0; i < count - (kSide - 1) * channels; ++i) {
    Moments sums = columns[i];
    for (int column = 1; column < kSide; ++column) sums.add(columns[i + column * channels]);
    totals.similarity += pair.similarity(sums);
  }
  return totals;
}

void compare_on_cpu(Call& call) {
  const ImagePair pair = pair_of(call);
  const std::size_t count = pair.a.row_samples();
  std::vector<ErrorTotals> rows(pair.a.height);
  for_each_band(pair.a.height, 50.0 * pair.a.row_samples(), [&](int first, int end) {
    std::vector<double> a(kSide * count);
    std::vector<double> b(kSide * count);
    std::vector<Moments> columns(count);
    for (int y = first, loaded = first; y < end; ++y) {
      for (; loaded < lesser(y + kSide, pair.a.height); ++loaded) {
        scale_row(pair.a, loaded, pair.scale_a, &a[loaded % kSide * count]);
        scale_row(pair.b, loaded, pair.scale_b, &b[loaded % kSide * count]);
      }
      rows[y] = totals_of_row(pair, y, a.data(), b.data(), columns.data());
    }
  });
  ErrorTotals totals{};
  for (const ErrorTotals& row : rows) {
    totals = {worse_error(totals.largest, row.largest), totals.squares + row.squares,
              totals.similarity + row.similarity};
  }
  pair.summarise(totals, call.out().row<double>(0));
}

std::vector<Layout> compare_layout(const Request& request) {
  if (request.input_count() < 2) {
    throw UsageError("it needs a second input of the same size: with=FILE or with=@STEP");
  }
  const Shape& a = request.shape(0);
  const Shape& b = request.shape(1);
  if (a.rows != b.rows || a.cols != b.cols || a.channels != b.channels) {
    throw Error("cannot compare a {} with a {}; make them alike with a {} step", describe(a),
                describe(b), a.channels != b.channels ? "grayscale or channel" : "resize or crop");
  }
  std::vector<std::string> columns = {"max_error", "rmse", "psnr", "ssim"};
  if (scores_objects(request))
    columns.insert(columns.end(), kScoreColumns.begin(), kScoreColumns.end());
  return {table_layout(1, columns)};
}

void add_scores(Call& call) {
  if (scores_objects(call))
    write_scores(call, call.out().row<double>(0) + call.out().width - kScoreColumns.size());
}

Variant with_scores(Variant variant) {
  if (variant.run) {
    variant.run = [pixels = variant.run](Call& call) {
      pixels(call);
      add_scores(call);
    };
  }
  return variant;
}

/// Each mask of the cases beside itself, moved by a pixel.
CaseList object_cases(const TestCases& masks) {
  CaseList cases = masks();
  for (TestCase& one : cases) {
    one.inputs = [mask = one.inputs] {
      const Value found = mask()[0];
      const ConstView from = found.host().view();
      const Storage moved = Storage::allocate(found.shape());
      set_each_sample(moved.view(),
                      [&](int x, int y, int) { return from.at(greater(x - 1, 0), y); });
      return std::vector{found.with_facts({.role = Role::labels}),
                         Value(moved, {.role = Role::mask})};
    };
  }
  return cases;
}

}  // namespace

Operation compare() {
  Port other = optional(image_input());
  other.defaults_to_pipeline_input = true;
  return {
      .name = "compare",
      .title = "Compare",
      .summary =
          "Makes a table of how far an image is from with=, or else from the pipeline's input: the "
          "largest error, RMSE, PSNR in decibels, and the mean SSIM of all 7×7 windows. Every "
          "channel counts alike. Labels or a mask, against true ones, are also scored object by "
          "object: F1, precision, recall and IoU.",
      .inputs = {image_input(), other},
      .parameters = {boolean("raw", false)
                         .help("Compares stored values. Otherwise u8 and u16 count as 0 to 1."),
                     real("data_range", 0)
                         .range(0, 1e30)
                         .slider(0, 255)
                         .help("The span of values that PSNR and SSIM assume; 0 means full scale."),
                     iou_parameter()},
      .layout = compare_layout,
      // Long sums are taken in different orders, and the variances in SSIM cancel.
      .tolerance = {.twice = 1e-11},
      .cases = image_cases({"", "raw=true"}, 2) +
               [] {
                 return object_cases(mask_cases({"", "iou=0.8"}));
               },
      .variants = {with_scores(cpu(compare_on_cpu,
                                   "Sums down the columns, then along the row, on all cores.")),
                   with_scores(gpu<launch_compare, pair_of, output_of>(
                       "tuned",
                       "One pass finds all four numbers, with each thread's last "
                       "seven rows in registers."))},
  };
}

Operation compare_objects_in_3d() {
  return {
      .name = "compare",
      .title = "Compare",
      .summary =
          "Scores a volume of labels against the true ones in with=, object by object in 3-D.",
      .inputs = {grid_input().taking(Unit::volume), grid_input().taking(Unit::volume)},
      .parameters = {iou_parameter()},
      .claims =
          [](const Settings& settings, std::span<const Layout> inputs) {
            return inputs.size() == 2 && inputs[0].shape.planes > 1 &&
                   inputs[0].facts.is_labels() && are_objects(inputs[0], inputs[1]) &&
                   !(settings.contains("planes") &&
                     std::get<bool>(boolean("planes", false).parse(settings.at("planes"))));
          },
      .layout =
          [](const Request& request) {
            if (!request.shape().has_grid_of(request.shape(1))) {
              throw Error(
                  "cannot compare a {} with a {}; make them alike with a resize or crop step",
                  describe(request.shape()), describe(request.shape(1)));
            }
            return table_layout(1, {kScoreColumns.begin(), kScoreColumns.end()});
          },
      .cases =
          [] {
            return object_cases(volume_mask_cases({"", "iou=0.8"}));
          },
      .variants =
          cpu_and_gpu([](Call& call) { write_scores(call, call.out().row<double>(0)); },
                      "Counts the runs of each pair of labels.", "tuned",
                      "The GPU labels any mask, and the host counts the runs of each pair."),
  };
}

}  // namespace warplight::ops
