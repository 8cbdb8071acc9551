// Equalising the histogram of a whole image, and of its tiles.

#include <numeric>

#include <opencv2/imgproc.hpp>

#include "compute/ops/common/opencv.hpp"
#include "compute/ops/tone/channels/channels.hpp"
#include "compute/ops/tone/combine/functions.hpp"
#include "compute/ops/tone/histogram/counting.hpp"
#include "compute/ops/tone/pointwise/pointwise.hpp"

namespace warplight::ops {
namespace tone {
namespace {

constexpr const char* kColourRule =
    " Colours all move by the change in their brightness, which keeps their hue.";

void curve_on_cpu(const CurveRule& rule, const Count* counts, float* curve) {
  const Count total = std::accumulate(counts, counts + rule.bins, Count{0});
  const Count limit = rule.limit(total);
  Count kept = 0;
  for (int bin = 0; bin < rule.bins; ++bin) kept += std::min(counts[bin], limit);
  Count reached = 0;
  for (int bin = 0; bin < rule.bins; ++bin) {
    reached += std::min(counts[bin], limit);
    curve[bin] = rule.level(bin, reached, kept, total, counts[0]);
  }
}

void make_curves(Call& call, const CurveRule& rule, const ConstView& counts, const View& curves) {
  if (launched<launch_curves>(call, rule, counts.height, counts.row<Count>(0),
                              curves.row<float>(0)))
    return;
  call.phase("make curves");
  for_each_band(counts.height, rule.bins * 20.0, [&](int first, int end) {
    for (int tile = first; tile < end; ++tile) {
      curve_on_cpu(rule, counts.row<Count>(tile), curves.row<float>(tile));
    }
  });
}

void equalise_tiles(Call& call, const Tiling& tiling, double clip) {
  const ConstView& gray = tiling.image;
  // With a single value there is nothing to spread out.
  if (tiling.bins.count == 1) return dispatcher_of(call).convert(call.in(), call.out());
  const Storage counts = count_values(call, tiling);
  const Storage curves = call.temporary(counts.shape.with_dtype(DType::f32));
  make_curves(call, {clip, tiling.bins.count}, counts.view(), curves.view());

  Equalise equalise{{},
                    curves.view().row<float>(0),
                    tiling.bins,
                    tiling.across,
                    tiling.down,
                    static_cast<float>(1.0 * tiling.across / gray.width),
                    static_cast<float>(1.0 * tiling.down / gray.height),
                    0};
  const Operand in = operand_of(call);
  if (call.shape().channels == 1)
    return map_samples(call, "apply curves", in, call.out(), equalise);

  const Storage change = call.temporary(Shape::image(DType::f32, gray.width, gray.height, 1));
  equalise.kept_share = in.unit();
  map_samples(call, "apply curves", {gray}, change.view(), equalise);
  map_samples(call, "move colours", in, call.out(), Arithmetic{{}, Operator::add, 0},
              {change.view()});
}

bool is_plain_gray_on_cpu(const Call& call) {
  return call.device() == nullptr && call.shape().dtype == DType::u8 && call.shape().channels == 1;
}

void run_equalize(Call& call) {
  // OpenCV counts in an int.
  if (is_plain_gray_on_cpu(call) && call.shape().samples() <= std::numeric_limits<int>::max()) {
    return cv::equalizeHist(as_mat(call.in()), as_mat(call.out()));
  }
  const ConstStorage brightness = brightness_of(call, false);
  const ConstView gray = brightness.view();
  equalise_tiles(call, {gray, bins_over(range_of(call, gray), gray.dtype, 1 << 16)}, 0);
}

void run_clahe(Call& call) {
  const int across = std::min(call.arguments().integer("tiles"), call.in().width);
  const int down = std::min(call.arguments().integer("tiles"), call.in().height);
  const double clip = call.arguments().real("clip");
  const ConstStorage brightness = brightness_of(call, false);
  const ConstView gray = brightness.view();
  // Deeper images seldom use their whole range, and empty bins would dilute the limit.
  const ValueRange range = gray.dtype == DType::u8 ? ValueRange{0, 255} : range_of(call, gray);
  equalise_tiles(call, {gray, bins_over(range, gray.dtype, 1 << 12), across, down}, clip);
}

}  // namespace
}  // namespace tone

Operation equalize() {
  using namespace tone;
  return {
      .name = "equalize",
      .title = "Equalise histogram",
      .summary = std::string("Spreads the values evenly over 0..1, by the share of the pixels that "
                             "are no brighter; f32 values are first put in 65536 bins.") +
                 kColourRule,
      .inputs = {image_input()},
      .effects = each_colour(Numbers::toned),
      .cases = image_cases({""}),
      .variants = cpu_and_gpu(
          run_equalize, "OpenCV for one channel of u8, and otherwise our own loops on all cores.",
          "tuned", "Blocks count in shared memory, one sums the counts, and all look them up."),
  };
}

Operation clahe() {
  using namespace tone;
  return {
      .name = "clahe",
      .title = "Local contrast (CLAHE)",
      .summary = std::string("Equalises the histogram of each tile, within a limit, and blends "
                             "between the tiles. u16 and f32 use up to 4096 bins over the range "
                             "that the image has.") +
                 kColourRule,
      .inputs = {image_input()},
      .effects = each_colour(Numbers::toned),
      .parameters = {real("clip", 2)
                         .range(0.01, 4096)
                         .slider(1, 16)
                         .logarithmic()
                         .help("The most that contrast may grow, as OpenCV's clipLimit."),
                     integer("tiles", 8)
                         .range(1, 64)
                         .slider(1, 32)
                         .help("How many tiles there are along each side.")},
      .cases = image_cases({"tiles=3", "clip=40,tiles=8"}),
      .variants = cpu_and_gpu(
          run_clahe, "Our own loops on all cores, as OpenCV pads the tiles and takes no f32.",
          "tuned", "Blocks count each tile in shared memory; every pixel then blends four curves."),
  };
}

}  // namespace warplight::ops
