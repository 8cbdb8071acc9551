#include <opencv2/imgproc.hpp>

#include "compute/ops/common/opencv.hpp"
#include "compute/ops/filter/folding.hpp"
#include "compute/ops/tone/channels/channels.hpp"
#include "compute/ops/tone/histogram/counting.hpp"
#include "compute/ops/tone/pointwise/pointwise.hpp"
#include "compute/ops/tone/threshold/kernels.hpp"

namespace warplight::ops {
namespace tone {
namespace {

enum class ThresholdMethod : std::uint8_t { fixed, otsu, adaptive };

/// The last bin of the lower class, in the split with the largest variance between the classes.
int otsu_bin(std::span<const Count> counts) {
  double total = 0;
  double moment = 0;
  for (int bin = 0; bin < std::ssize(counts); ++bin) {
    total += static_cast<double>(counts[bin]);
    moment += static_cast<double>(counts[bin]) * bin;
  }
  int best = 0;
  double best_variance = 0;
  double below = 0;
  double moment_below = 0;
  for (int bin = 0; bin < std::ssize(counts); ++bin) {
    below += static_cast<double>(counts[bin]);
    moment_below += static_cast<double>(counts[bin]) * bin;
    if (counts[bin] == 0 || below == total) continue;
    const double apart = moment_below / below - (moment - moment_below) / (total - below);
    const double variance = below * (total - below) * apart * apart;
    if (variance > best_variance) {
      best_variance = variance;
      best = bin;
    }
  }
  return best;
}

/// As scikit-image: a bin for each integer, or the centres of 256 bins over the range of floats.
float otsu_level(Call& call, const ConstView& gray) {
  const ValueRange range = range_of(call, gray);
  if (!(range.least < range.most)) return range.least == range.most ? range.least : 0;
  const bool integers = is_integer(gray.dtype);
  Bins bins = bins_over(range, gray.dtype, integers ? 1 << 16 : 256);
  if (!integers) bins.exact_width = (double{range.most} - range.least) / bins.count;

  const Storage counted = count_values(call, {gray, bins});
  int bin = 0;
  dispatcher_of(call).timed({"choose threshold", {.bytes = counted.shape.bytes()}}, [&] {
    bin = otsu_bin(dispatcher_of(call).download(counted.view().row<Count>(0), bins.count));
  });
  return integers ? range.least + static_cast<float>(bin)
                  : bins.edge(bin) / 2 + bins.edge(bin + 1) / 2;
}

float fixed_level(double value, DType dtype) {
  // 51/255 written in decimals means 51, even if the product falls just short of it.
  constexpr double kSlack = 1e-6;
  return static_cast<float>(is_integer(dtype) ? std::floor(value * full_scale(dtype) + kSlack)
                                              : value);
}

void cut_adaptively(Call& call, const ConstView& gray, bool inverts) {
  const WindowJob job{gray, call.out(), Border::clamp, call.arguments().integer("radius")};
  const double offset = call.arguments().real("offset") * full_scale(gray.dtype);
  if (launched<launch_adaptive_cut>(call, job, offset, inverts)) return;
  call.phase("adaptive cut");
  with_pixel_type(gray.dtype, [&]<class T>(T) {
    fold_windows<T>(job, AdaptiveCut<T>{job, offset, inverts});
  });
}

void run_threshold(Call& call) {
  const auto method = call.arguments().choice<ThresholdMethod>("method");
  const bool inverts = call.arguments().boolean("invert");
  const ConstStorage brightness = brightness_of(call, true);
  const ConstView gray = brightness.view();
  if (method == ThresholdMethod::adaptive) return cut_adaptively(call, gray, inverts);

  float level = fixed_level(call.arguments().real("value"), gray.dtype);
  if (method == ThresholdMethod::otsu) {
    level = otsu_level(call, gray);
    call.figure("threshold", level);
    if (is_integer(gray.dtype)) call.figure("value", double{level} / full_scale(gray.dtype));
  }
  if (call.device() == nullptr && gray.dtype == DType::u8) {
    call.phase("cut");
    cv::threshold(as_mat(gray), as_mat(call.out()), clamp_to(level, -1.0F, 255.0F), 255,
                  inverts ? cv::THRESH_BINARY_INV : cv::THRESH_BINARY);
    return;
  }
  map_samples(call, "cut", {gray}, call.out(), Cut{{}, level, inverts});
}

std::optional<Function> cut_function(const Request& request) {
  const Arguments& given = request.arguments();
  if (given.choice<ThresholdMethod>("method") != ThresholdMethod::fixed ||
      request.shape().channels > 1)
    return std::nullopt;
  return Cut{{}, fixed_level(given.real("value"), request.shape().dtype), given.boolean("invert")};
}

std::optional<int> threshold_reach(const Request& request) {
  const auto method = request.arguments().choice<ThresholdMethod>("method");
  if (method == ThresholdMethod::otsu) return std::nullopt;
  return method == ThresholdMethod::fixed ? 0 : window_radius_of(request);
}

}  // namespace
}  // namespace tone

Operation threshold() {
  using namespace tone;
  return {
      .name = "threshold",
      .title = "Threshold",
      .summary =
          "Makes a u8 mask with one channel: 255 where the image, as grayscale gives it, is "
          "above a level, and otherwise 0.",
      .inputs = {image_input().reaching(threshold_reach)},
      .effects = each_pixel(Numbers::mask),
      .parameters =
          {real("value", 0.5)
               .range(-1e30, 1e30)
               .slider(0, 1)
               .help("The fixed level; integers count as 0..1."),
           choice("method", {"fixed", "otsu", "adaptive"})
               .help("The level is the value, or the one that best splits the histogram, which is "
                     "reported in stored units, or the mean around each pixel."),
           integer("radius", 15)
               .range(1, kMostAdaptiveRadius)
               .slider(1, 100)
               .unit("px")
               .help("The adaptive mean is over a square of side 2r+1, with the edges repeated."),
           real("offset", 0)
               .range(-1e30, 1e30)
               .slider(-0.2, 0.2)
               .help("What is subtracted from the adaptive mean."),
           boolean("invert", false).help("Selects what is at or below the level instead.")},
      .layout =
          [](const Request& request) {
            return std::vector<Layout>{{gray_layout(request).shape.with_dtype(DType::u8), {}}};
          },
      .tolerance = kExact,
      .cases = image_cases({"method=adaptive,radius=2", "value=0.4", "method=otsu,invert=true",
                            "method=adaptive,radius=40,offset=0.02"}),
      .variants = cpu_and_gpu(
          run_threshold, "OpenCV, our own loops and window sums, on all cores.", "tuned",
          "Histograms in shared memory, and neighbouring windows that share their middle."),
      .fusion = fusion_of(cut_function),
  };
}

}  // namespace warplight::ops
