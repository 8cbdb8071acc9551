#include <opencv2/imgproc.hpp>

#include "compute/core/facts/stains.hpp"
#include "compute/core/operation/tiled_call.hpp"
#include "compute/ops/common/opencv.hpp"
#include "compute/ops/common/volumes.hpp"
#include "compute/ops/filter/folding.hpp"
#include "compute/ops/tone/channels/channels.hpp"
#include "compute/ops/tone/pointwise/pointwise.hpp"
#include "compute/ops/tone/threshold/kernels.hpp"
#include "compute/ops/tone/threshold/otsu.hpp"
#include "compute/ops/volume/separable/passes.hpp"

namespace warplight::ops {
namespace tone {
namespace {

enum class ThresholdMethod : std::uint8_t { fixed, otsu, adaptive };

std::vector<Count> counts_of(Call& call, const ConstView& gray, const Bins& bins) {
  const Storage counted = count_values(call, {gray, bins});
  std::vector<Count> counts;
  dispatcher_of(call).timed({"choose threshold", {.bytes = counted.shape.bytes()}}, [&] {
    counts = dispatcher_of(call).download(counted.view().row<Count>(0), bins.count);
  });
  return counts;
}

template <class AnyCall>
void report_level(AnyCall& call, float level) {
  const DType dtype = call.shape().dtype;
  call.figure("threshold", level);
  if (is_integer(dtype)) call.figure("value", double{level} / full_scale(dtype));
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
  if (const int planes = call.shape().planes; planes > 1) {
    const std::array radii = {job.radius, job.radius, radius_in_planes(call, job.radius)};
    return volume::cut_at_mean(call, {{gray, planes}, {job.out, planes}, radii, job.border}, offset,
                               inverts);
  }
  if (launched<launch_adaptive_cut>(call, job, offset, inverts)) return;
  call.phase("adaptive cut");
  with_pixel_type(gray.dtype, [&]<class T>(T) {
    fold_windows<T>(job, AdaptiveCut<T>{job, offset, inverts});
  });
}

void cut_at(Call& call, const ConstView& gray, const View& out, float level) {
  const bool inverts = call.arguments().boolean("invert");
  if (call.device() == nullptr && gray.dtype == DType::u8) {
    call.phase("cut");
    cv::threshold(as_mat(gray), as_mat(out), clamp_to(level, -1.0F, 255.0F), 255,
                  inverts ? cv::THRESH_BINARY_INV : cv::THRESH_BINARY);
    return;
  }
  map_samples(call, "cut", {gray}, out, Cut{{}, level, inverts});
}

void note_mixed_stains(Call& call) {
  if (has_stains(call.layout()))
    call.note(
        "the channels are mixed into one; a pick:c= step before this one takes a single stain");
}

void run_threshold(Call& call) {
  const auto method = call.arguments().choice<ThresholdMethod>("method");
  const bool inverts = call.arguments().boolean("invert");
  float level = fixed_level(call.arguments().real("value"), call.shape().dtype);
  note_mixed_stains(call);
  if (method == ThresholdMethod::fixed && has_cut_brightness(call, {{}, level, inverts})) return;
  const ConstStorage brightness = brightness_of(call, true);
  const ConstView gray = brightness.view();
  if (method == ThresholdMethod::adaptive) return cut_adaptively(call, gray, inverts);
  if (method == ThresholdMethod::otsu) {
    level = otsu_level(range_of(call, gray), gray.dtype,
                       [&](const Bins& bins) { return counts_of(call, gray, bins); });
    report_level(call, level);
  }
  cut_at(call, gray, call.out(), level);
}

Layout mask_layout(const Request& request) {
  const DType dtype = request.shape().dtype;
  const double value = request.arguments().real("value");
  if (is_integer(dtype) && value > 1 &&
      request.arguments().choice<ThresholdMethod>("method") == ThresholdMethod::fixed) {
    const double level = std::min<double>(std::floor(value), full_scale(dtype) - 1);
    throw Error(
        "no {} pixel is above value={}, as 1 stands for {}; for a level of {}, give value={:.8g}",
        name_of(dtype), value, full_scale(dtype), level, (level + 0.001) / full_scale(dtype));
  }
  return {gray_layout(request).shape.with_dtype(DType::u8), {}};
}

/// Integers have a bin each, so one pass counts them. The bins of floats depend on a first pass.
Value otsu_in_tiles(TiledCall& whole) {
  const DType dtype = whole.shape().dtype;
  ValueRange range;
  std::vector<Count> levels(is_integer(dtype) ? 1 << 16 : 0);
  whole.pass(whole.tiles(), [&](Call& call, int index) {
    if (index == 0) note_mixed_stains(call);
    const ConstStorage gray = brightness_of(call, true);
    const ValueRange own = range_of(call, gray.view());
    return [&, own,
            counts = levels.empty() ? std::vector<Count>{}
                                    : counts_of(call, gray.view(), otsu_bins(own, dtype))] {
      range.include(own);
      for (std::size_t i = 0; i < counts.size(); ++i)
        levels[static_cast<int>(own.least) + i] += counts[i];
    };
  });
  const float level = otsu_level(range, dtype, [&](const Bins& bins) {
    std::vector<Count> all(bins.count);
    if (is_integer(dtype)) {
      std::copy_n(levels.begin() + static_cast<int>(range.least), bins.count, all.begin());
      return all;
    }
    whole.pass(whole.tiles(), [&](Call& call, int /*index*/) {
      return [&, counts = counts_of(call, brightness_of(call, true).view(), bins)] {
        std::ranges::transform(all, counts, all.begin(), std::plus{});
      };
    });
    return all;
  });
  report_level(whole, level);
  return whole.deferred(mask_layout(whole),
                        [level](const Tile& tile, const TiledCall::RunOnTile& run) {
                          Storage mask;
                          run(tile, [&](Call& call) {
                            mask = call.temporary(mask_layout(call).shape);
                            cut_at(call, brightness_of(call, true).view(), mask.view(), level);
                          });
                          return mask;
                        });
}

std::optional<Function> cut_function(const Request& request) {
  const Arguments& given = request.arguments();
  if (given.choice<ThresholdMethod>("method") != ThresholdMethod::fixed ||
      request.shape().channels > 1)
    return std::nullopt;
  return Cut{{}, fixed_level(given.real("value"), request.shape().dtype), given.boolean("invert")};
}

std::optional<Reach> threshold_reach(const Request& request) {
  const auto method = request.arguments().choice<ThresholdMethod>("method");
  if (method == ThresholdMethod::otsu) return std::nullopt;
  const int radius = method == ThresholdMethod::fixed ? 0 : window_radius_of(request);
  return Reach{radius, radius_in_planes(request, radius)};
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
               .only_with("method", {"fixed"})
               .range(-1e30, 1e30)
               .slider(0, 1)
               .help("The fixed level; integers count as 0..1."),
           choice("method", {"fixed", "otsu", "adaptive"})
               .help("The level is the value, or the one that best splits the histogram, which is "
                     "reported in stored units, or the mean around each pixel."),
           integer("radius", 15)
               .only_with("method", {"adaptive"})
               .range(1, kMostAdaptiveRadius)
               .slider(1, 100)
               .unit("px")
               .help("The adaptive mean is over a square of side 2r+1, with the edges repeated."),
           real("offset", 0)
               .only_with("method", {"adaptive"})
               .range(-1e30, 1e30)
               .slider(-0.2, 0.2)
               .help("What is subtracted from the adaptive mean."),
           boolean("invert", false).help("Selects what is at or below the level instead.")},
      .layout = mask_layout,
      .tolerance = kExact,
      .cases = image_cases({"method=adaptive,radius=2", "value=0.4", "method=otsu,invert=true",
                            "method=adaptive,radius=40,offset=0.02"}),
      .variants = cpu_and_gpu(
          run_threshold, "OpenCV, our own loops and window sums, on all cores.", "tuned",
          "Histograms in shared memory, and neighbouring windows that share their middle."),
      .fusion = fusion_of(cut_function),
      .in_tiles = otsu_in_tiles,
  };
}

Operation threshold_in_3d(Operation flat) {
  flat.cases = volume_cases({"method=adaptive,radius=2", "value=0.4", "method=otsu",
                             "method=adaptive,radius=9,offset=0.02,invert=true"});
  return for_volumes(
      std::move(flat),
      "In 3-D: Otsu's level is that of the whole volume, and the adaptive mean is over a box, "
      "whose radius along Z is scaled by the spacing.");
}

}  // namespace warplight::ops
