#include <fmt/format.h>

#include "render/chart/axis.hpp"
#include "render/hud/hud.hpp"

namespace warplight::render {

void draw_legend(const Pen& pen, const Pane& pane, const Shading& shading, double gain,
                 const std::optional<Density>& density) {
  if (shading.style == Style::labels) return;
  const Point corner{pane.visible.x + pane.visible.width - pen.px(12),
                     pane.visible.y + pane.visible.height - pen.px(12)};
  const Range range = density ? Range{1, std::max(1.0 * density->highest, 1.0)} : shading.range;
  const bool logarithmic = density || shading.logarithmic;
  const auto label_at = [&](double place) {
    const double value = logarithmic ? range.low * std::pow(range.high / range.low, place / gain)
                                     : std::lerp(range.low, range.high, place / gain);
    return short_number(density ? std::round(value) : value, 3);
  };
  if (shading.style == Style::colour) {
    if (!shading.is_stretched && !logarithmic) return;
    pen.tag(corner, {1, 1},
            fmt::format("black {}, white {}{}", short_number(range.low, 3),
                        short_number(range.high, 3), logarithmic ? ", log scale" : ""));
    return;
  }

  const Names& names = pane.subject->picture->value.facts().channel_names;
  const bool of_magnitude = shading.logarithmic || is_complex(pane.subject->picture->shape().dtype);
  const std::string title = density ? fmt::format("entries per {0}×{0} square", density->side)
                            : of_magnitude
                                ? shading.logarithmic ? "magnitude, log scale" : "magnitude"
                            : pane.subject->underlay && names ? names->front()
                                                              : "";
  draw_colour_bar(pen, corner, title, stops_of(shading), label_at);
}

void draw_colour_bar(const Pen& pen, Point corner, const std::string& title,
                     const ColourStops& stops, const std::function<std::string(double)>& label_at) {
  const double width = pen.px(210);
  const double left = corner.x - pen.px(12) - width;
  const double top = corner.y - pen.px(38);
  pen.plate({left - pen.px(12), top - pen.px(title.empty() ? 11 : 26)}, corner);
  pen.text(pen.fonts.small, {left, top - pen.px(4)}, {0, 1}, ink(pen.palette.quiet), title);
  for (int i = 0; i < 8; ++i) {
    pen.list.AddRectFilledMultiColor(
        vec({left + width * i / 8, top}), vec({left + width * (i + 1) / 8, top + pen.px(12)}),
        ink(stops[i]), ink(stops[i + 1]), ink(stops[i + 1]), ink(stops[i]));
  }
  for (const double place : {0.0, 0.5, 1.0}) {
    pen.text(pen.fonts.small, {left + width * place, top + pen.px(16)}, {place, 0},
             ink(pen.palette.text), label_at(place));
  }
}

}  // namespace warplight::render
