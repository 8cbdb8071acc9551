#include <fmt/format.h>

#include "render/chart/axis.hpp"
#include "render/hud/hud.hpp"
#include "render/hud/pen_painter.hpp"

namespace warplight::render {

void draw_legend(const Pen& pen, const Pane& pane, const Shading& shading, double gain,
                 const std::optional<Density>& density) {
  if (shading.style == Style::labels) return;
  const Box room = room_for_legend(pen, pane);
  const Range range = density ? Range{1, std::max(1.0 * density->highest, 1.0)} : shading.range;
  const bool logarithmic = density || shading.logarithmic;
  const auto label_at = [&](double place) {
    const double value = logarithmic ? range.low * std::pow(range.high / range.low, place / gain)
                                     : std::lerp(range.low, range.high, place / gain);
    return short_number(density ? std::round(value) : value, 3);
  };
  if (shading.style == Style::colour) {
    if (!shading.is_stretched && !logarithmic) return;
    draw_legend_text(pen, room,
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
  draw_colour_bar(pen, room, title, stops_of(shading), label_at);
}

Box room_for_legend(const Pen& pen, const Pane& pane) {
  const std::string& caption = pane.subject->caption;
  const double taken =
      pen.px(10) + (caption.empty() ? 0 : pen.size_of(pen.fonts.small, caption).x + pen.px(16));
  const Box& footer = pane.footer;
  return {footer.x + static_cast<int>(taken), footer.y,
          footer.width - static_cast<int>(taken + pen.px(10)), footer.height};
}

void draw_legend_text(const Pen& pen, const Box& room, const std::string& text) {
  PenPainter painter(pen, pen.fonts.small);
  if (room.width < pen.px(40)) return;
  painter.text({1.0 * room.x + room.width, room.y + room.height / 2.0}, {1, 0.5}, {&Palette::quiet},
               painter.elided(text, room.width));
}

void draw_colour_bar(const Pen& pen, const Box& room, const std::string& title,
                     const ColourStops& stops, const std::function<std::string(double)>& label_at) {
  PenPainter painter(pen, pen.fonts.small);
  const double gap = pen.px(7);
  const double y = room.y + room.height / 2.0;
  const std::string low = label_at(0);
  const std::string high = label_at(1);
  const double right = room.x + room.width - painter.width_of(high) - gap;
  const double left = std::max(right - pen.px(160), room.x + painter.width_of(low) + gap);
  if (right - left < pen.px(24)) return;
  for (int i = 0; i < 8; ++i) {
    pen.list.AddRectFilledMultiColor(vec({std::lerp(left, right, i / 8.0), y - pen.px(5)}),
                                     vec({std::lerp(left, right, (i + 1) / 8.0), y + pen.px(5)}),
                                     ink(stops[i]), ink(stops[i + 1]), ink(stops[i + 1]),
                                     ink(stops[i]));
  }
  painter.text({left - gap, y}, {1, 0.5}, {}, low);
  painter.text({right + gap, y}, {0, 0.5}, {}, high);
  const auto rest = static_cast<int>(left - painter.width_of(low) - 3 * gap) - room.x;
  draw_legend_text(pen, {room.x, room.y, rest, room.height}, title);
}

}  // namespace warplight::render
