// The values that the viewport shows as a chart.

#include <fmt/format.h>

#include "render/chart/axis.hpp"
#include "render/chart/chart.hpp"
#include "render/hud/hud.hpp"
#include "render/hud/pen_painter.hpp"
#include "render/plot/plot.hpp"

namespace warplight::render {
namespace {

Area area_of(const Pen& pen, const Box& box) {
  return {box.x + pen.px(20), box.y + pen.px(24), box.x + box.width - pen.px(20),
          box.y + box.height - pen.px(14)};
}

}  // namespace

void draw_curve(const Pen& pen, const Pane& pane, const DisplaySettings& look, Device* device) {
  const Picture& picture = *pane.subject->picture;
  const Summary& summary = picture.summary;
  // Singular values and other spectra fall through many decades, in order.
  const bool logarithmic = summary.least_magnitude > 0 &&
                           (look.spacing == Spacing::logarithmic ||
                            (look.spacing == Spacing::automatic && summary.extent.low > 0 &&
                             summary.quantile(0.5) < summary.extent.high / 100));
  const bool is_magnitude =
      is_complex(picture.shape().dtype) || (logarithmic && summary.extent.low < 0);
  const Area area = area_of(pen, pane.box);
  const auto length = static_cast<double>(picture.shape().samples());
  const auto buckets = static_cast<int>(std::min(length, area.width()));
  if (buckets < 2) return;

  // Each column of pixels shows the whole span of its elements, so no spike is lost.
  LineChart::Curve curve{.ink = {&Palette::accent}, .has_dots = buckets <= 100};
  for (int i = 0; const Envelope& span :
                  read_envelope(picture.data(), 0, picture.shape().samples(), buckets, device)) {
    const double index = (length - 1) * i++ / (buckets - 1);
    for (const double value : {span.least, span.most})
      curve.points.push_back({index, logarithmic ? std::abs(value) : value});
  }
  PenPainter painter(pen, pen.fonts.small);
  draw(painter, area,
       LineChart{.x = {.title = "index", .is_whole = true},
                 .y = {std::string(is_magnitude ? "magnitude" : "value") +
                           (logarithmic ? ", log scale" : ""),
                       logarithmic},
                 .curves = {std::move(curve)}});
}

void draw_bars(const Pen& pen, const Pane& pane) {
  const Plot& plot = *pane.subject->picture->plot;
  PenPainter painter(pen, pen.fonts.small);
  Area area = area_of(pen, pane.box);
  const auto shown = std::clamp<std::size_t>(
      static_cast<std::size_t>(std::max(area.height() / pen.px(16), 1.0)), 1, plot.bars.size());
  painter.text(
      {area.left, area.top}, {0, 1}, {&Palette::quiet},
      fmt::format(
          "{} by {}{}", plot.x.name, plot.y.name,
          shown < plot.bars.size() ? fmt::format(", and {} more", plot.bars.size() - shown) : ""));
  BarChart chart;
  for (const auto& [name, length] : std::span(plot.bars).first(shown))
    chart.bars.push_back({name,
                          {&Palette::accent},
                          std::isfinite(length) ? length : 0,
                          std::isnan(length) ? "none" : short_number(length)});
  area.bottom = std::min(area.bottom, area.top + pen.px(34) * static_cast<double>(shown));
  draw(painter, area, chart);
}

}  // namespace warplight::render
