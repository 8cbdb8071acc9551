// Equalising the histogram of a whole image, and of its tiles.

#include <numeric>

#include <opencv2/imgproc.hpp>

#include "compute/core/operation/tiled_call.hpp"
#include "compute/ops/common/opencv.hpp"
#include "compute/ops/tone/channels/channels.hpp"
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

/// What tells the two operations apart.
struct Method {
  double clip;
  int tiles;  ///< Along each side.
  int most_bins;
  std::optional<ValueRange> range;  ///< Unset for that of the image.

  /// The image has a size, but no data.
  Tiling tiling_of(const Shape& shape, const ValueRange& values) const {
    return {{nullptr, shape.dtype, shape.cols, shape.rows},
            bins_over(values, shape.dtype, most_bins),
            std::min(tiles, shape.cols),
            std::min(tiles, shape.rows)};
  }
};

Method global_method(const Request& /*request*/) { return {0, 1, 1 << 16}; }

Method local_method(const Request& request) {
  // Deeper images seldom use their whole range, and empty bins would dilute the limit.
  return {request.arguments().real("clip"), request.arguments().integer("tiles"), 1 << 12,
          request.shape().dtype == DType::u8 ? std::optional(ValueRange{0, 255}) : std::nullopt};
}

/// The call's input and `gray` are the rows of the image from `first_row` on.
void apply_curves(Call& call, const Tiling& tiling, const float* curves, const ConstView& gray,
                  int first_row, const View& out) {
  // With a single value there is nothing to spread out.
  if (tiling.bins.count == 1) return dispatcher_of(call).convert(call.in(), out);
  const Equalise equalise{{},
                          curves,
                          tiling.bins,
                          tiling.across,
                          tiling.down,
                          static_cast<float>(1.0 * tiling.across / tiling.image.width),
                          static_cast<float>(1.0 * tiling.down / tiling.image.height),
                          first_row};
  const Operand in = operand_of(call);
  if (call.shape().channels == 1) return map_samples(call, "apply curves", in, out, equalise);

  const Sharing sharing = call.device() != nullptr ? kGpuSharing : kCpuSharing;
  dispatcher_of(call).grid(
      moving("move colours", gray.bytes() + 2 * out.bytes()), sharing.items_in(out.width),
      out.height, MoveColours{in, gray, out, equalise}, 30.0 * lesser(sharing.count, out.width));
}

void equalise(Call& call, const Method& method) {
  const ConstStorage brightness = brightness_of(call, false);
  const ConstView gray = brightness.view();
  Tiling tiling =
      method.tiling_of(call.shape(), method.range ? *method.range : range_of(call, gray));
  tiling.image = gray;
  const Storage counts = count_values(call, tiling);
  const Storage curves = call.temporary(counts.shape.with_dtype(DType::f32));
  make_curves(call, {method.clip, tiling.bins.count}, counts.view(), curves.view());
  apply_curves(call, tiling, curves.view().row<float>(0), gray, 0, call.out());
}

void run_equalize(Call& call) {
  const Shape& shape = call.shape();
  // OpenCV counts in an int.
  if (call.device() == nullptr && shape.dtype == DType::u8 && shape.channels == 1 &&
      shape.samples() <= std::numeric_limits<int>::max())
    return cv::equalizeHist(as_mat(call.in()), as_mat(call.out()));
  equalise(call, global_method(call));
}

void run_clahe(Call& call) { equalise(call, local_method(call)); }

ValueRange brightness_range(TiledCall& whole) {
  ValueRange range;
  whole.pass(whole.tiles(), [&](Call& call, int /*index*/) {
    return [&, own = range_of(call, brightness_of(call, false).view())] { range.include(own); };
  });
  return range;
}

/// The histograms of `tiling`, from bands that each lie within one of its rows.
std::vector<Count> counts_in_bands(TiledCall& whole, const Tiling& tiling) {
  std::vector<Tile> bands;
  std::vector<int> rows;
  for (int row = 0; row < tiling.down; ++row) {
    const Span span{tiling.top_of(row), tiling.top_of(row + 1) - tiling.top_of(row)};
    std::ranges::copy(tiles_of({.rows = span}, whole.tile_size()), std::back_inserter(bands));
    rows.resize(bands.size(), row);
  }
  const int in_row = tiling.across * tiling.bins.count;
  std::vector<Count> all(std::size_t{1} * in_row * tiling.down);
  whole.pass(bands, [&](Call& call, int index) {
    const ConstStorage gray = brightness_of(call, false);
    const Storage counted = count_values(call, {gray.view(), tiling.bins, tiling.across});
    return [sums = all.begin() + std::ptrdiff_t{rows[index]} * in_row,
            counts = dispatcher_of(call).download(counted.view().row<Count>(0), in_row)] {
      std::transform(counts.begin(), counts.end(), sums, sums, std::plus{});
    };
  });
  return all;
}

template <Method (*MethodOf)(const Request&)>
Value equalise_in_tiles(TiledCall& whole) {
  const Method method = MethodOf(whole);
  const Tiling tiling =
      method.tiling_of(whole.shape(), method.range ? *method.range : brightness_range(whole));
  const std::vector<Count> counts = counts_in_bands(whole, tiling);
  std::vector<float> curves(counts.size());
  for (std::size_t first = 0; first < counts.size(); first += tiling.bins.count)
    curve_on_cpu({method.clip, tiling.bins.count}, &counts[first], &curves[first]);
  return whole.deferred(
      whole.layout(), [tiling, curves](const Tile& tile, const TiledCall::RunOnTile& run) {
        Storage result;
        run(tile, [&](Call& call) {
          result = call.temporary(call.shape());
          apply_curves(call, tiling, dispatcher_of(call).upload(curves).data(),
                       brightness_of(call, false).view(), tile.rows.first, result.view());
        });
        return result;
      });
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
      .in_tiles = equalise_in_tiles<global_method>,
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
      .in_tiles = equalise_in_tiles<local_method>,
  };
}

}  // namespace warplight::ops
