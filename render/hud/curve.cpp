#include <fmt/format.h>

#include "render/axis.hpp"
#include "render/hud/hud.hpp"

namespace warplight::render {
namespace {

struct CurveArea {
  Point top_left;
  Point bottom_right;
  Range indices;
  Range values;  ///< Logarithms, if `logarithmic`.
  bool logarithmic;

  double x_of(double index) const {
    return std::lerp(top_left.x, bottom_right.x,
                     (index - indices.low) / (indices.high - indices.low));
  }
  double y_of_place(double place) const {
    return std::lerp(bottom_right.y, top_left.y,
                     std::clamp(Normaliser<double>(values.low, values.high)(place), 0.0, 1.0));
  }
  double y_of(double value) const {
    return y_of_place(logarithmic ? std::log10(std::abs(value)) : value);
  }
};

void draw_axes(const Pen& pen, const CurveArea& plot, const std::string& quantity) {
  const Palette& palette = pen.palette;
  const auto rule = [&](Point from, Point to) {
    pen.list.AddLine(vec(from), vec(to), ink(palette.line));
  };
  pen.list.AddRectFilled(vec(plot.top_left), vec(plot.bottom_right), ink(palette.panel));
  const auto across = static_cast<int>((plot.bottom_right.x - plot.top_left.x) / pen.px(90));
  for (const double index : ticks_between(plot.indices.low, plot.indices.high, across, 1)) {
    const double x = std::round(plot.x_of(index));
    rule({x, plot.top_left.y}, {x, plot.bottom_right.y});
    pen.text(pen.fonts.small, {x, plot.bottom_right.y + pen.px(5)}, {0.5, 0}, ink(palette.quiet),
             fmt::format("{:.0f}", index));
  }
  const auto down = static_cast<int>((plot.bottom_right.y - plot.top_left.y) / pen.px(48));
  for (const double place :
       ticks_between(plot.values.low, plot.values.high, down, plot.logarithmic ? 1 : 0)) {
    const double y = std::round(plot.y_of_place(place));
    rule({plot.top_left.x, y}, {plot.bottom_right.x, y});
    // Values that hardly differ need more digits to tell their ticks apart.
    const double closeness = std::abs(place) / (plot.values.high - plot.values.low);
    const int digits = std::clamp(static_cast<int>(std::log10(closeness + 1)) + 3, 3, 12);
    pen.text(pen.fonts.small, {plot.top_left.x - pen.px(7), y}, {1, 0.5}, ink(palette.quiet),
             short_number(plot.logarithmic ? std::pow(10.0, place) : place, digits));
  }
  pen.text(pen.fonts.small, {plot.top_left.x, plot.top_left.y - pen.px(6)}, {0, 1},
           ink(palette.text), quantity);
  pen.text(pen.fonts.small,
           {(plot.top_left.x + plot.bottom_right.x) / 2, plot.bottom_right.y + pen.px(23)},
           {0.5, 0}, ink(palette.text), "index");
}

}  // namespace

void draw_curve(const Pen& pen, const Pane& pane, const DisplaySettings& look, Device* device) {
  const Picture& picture = *pane.subject->picture;
  const Summary& summary = picture.summary;
  const std::int64_t length = picture.shape().samples();
  // Singular values and other spectra fall through many decades, in order.
  const bool logarithmic = summary.least_magnitude > 0 &&
                           (look.spacing == Spacing::logarithmic ||
                            (look.spacing == Spacing::automatic && summary.extent.low > 0 &&
                             summary.quantile(0.5) < summary.extent.high / 100));
  Range values = summary.extent;
  if (logarithmic)
    values = {std::log10(summary.least_magnitude), std::log10(std::max(-values.low, values.high))};
  const double margin =
      values == Range{0, 0}
          ? 1
          : std::max({values.high / 20 - values.low / 20, std::abs(values.high) * 1e-9, 1e-300});
  const Box& box = pane.box;
  const CurveArea plot{{box.x + pen.px(104), box.y + pen.px(40)},
                       {box.x + box.width - pen.px(28), box.y + box.height - pen.px(56)},
                       {0, static_cast<double>(length - 1)},
                       {values.low - margin, values.high + margin},
                       logarithmic};
  const auto buckets = static_cast<int>(
      std::min(static_cast<double>(length), plot.bottom_right.x - plot.top_left.x));
  if (buckets < 2) return;
  draw_axes(pen, plot,
            std::string(is_complex(picture.shape().dtype) || (logarithmic && summary.extent.low < 0)
                            ? "magnitude"
                            : "value") +
                (logarithmic ? ", log scale" : ""));

  // Each column of pixels shows the whole span of its elements, so no spike is lost.
  const std::vector<Envelope> envelope = read_envelope(picture.data(), 0, length, buckets, device);
  const ImU32 colour = ink(pen.palette.accent);
  Point previous{NAN, NAN};
  for (int i = 0; i < buckets; ++i) {
    if (std::isnan(envelope[i].least)) {
      previous.x = NAN;
      continue;
    }
    const double x = plot.x_of(plot.indices.high * i / (buckets - 1));
    const Point middle{x, (plot.y_of(envelope[i].least) + plot.y_of(envelope[i].most)) / 2};
    pen.list.AddLine(vec({x, plot.y_of(envelope[i].least)}), vec({x, plot.y_of(envelope[i].most)}),
                     colour);
    if (!std::isnan(previous.x))
      pen.list.AddLine(vec(previous), vec(middle), colour, static_cast<float>(1.5 * pen.scale));
    if (buckets <= 100)
      pen.list.AddCircleFilled(vec(middle), static_cast<float>(pen.px(3)), colour);
    previous = middle;
  }
}

}  // namespace warplight::render
