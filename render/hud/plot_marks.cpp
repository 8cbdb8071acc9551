#include <fmt/format.h>

#include "compute/core/facts/column.hpp"
#include "render/chart/axis.hpp"
#include "render/hud/hud.hpp"
#include "render/hud/pen_painter.hpp"
#include "render/plot/framing.hpp"
#include "render/plot/ticks.hpp"

namespace warplight::render {
namespace {

std::string fitted(const Pen& pen, const std::string& text, double width) {
  return PenPainter(pen, pen.fonts.small).elided(text, width);
}

/// Calls `draw(share, label)` for the ticks between two values, with their share of the way.
void for_each_tick(const Plot::Axis& axis, Range seen, int most,
                   const std::function<void(double, const std::string&)>& draw) {
  for (const auto& [value, label] : ticks_of(axis, seen, most))
    draw((value - seen.low) / (seen.high - seen.low), label);
}

void draw_axes(const Pen& pen, const Plot& plot, const Projection& projection, Point origin) {
  const Palette& palette = pen.palette;
  const Point low = values_at(plot, projection, {1.0 * projection.first_x, 1.0 * projection.end_y});
  const Point high =
      values_at(plot, projection, {1.0 * projection.end_x, 1.0 * projection.first_y});
  const double left = origin.x + projection.first_x;
  const double right = origin.x + projection.end_x;
  const double top = origin.y + projection.first_y;
  const double bottom = origin.y + projection.end_y;
  const auto rule = [&](Point from, Point to) {
    pen.list.AddLine(vec(from), vec(to), ink(palette.quiet, 0.14));
  };
  for_each_tick(plot.x, {low.x, high.x}, static_cast<int>((right - left) / pen.px(90)),
                [&](double share, const std::string& label) {
                  const double x = std::round(std::lerp(left, right, share));
                  rule({x, top}, {x, bottom});
                  pen.text(pen.fonts.small, {x, bottom + pen.px(5)}, {0.5, 0}, ink(palette.quiet),
                           fitted(pen, label, pen.px(84)));
                });
  for_each_tick(plot.y, {low.y, high.y}, static_cast<int>((bottom - top) / pen.px(48)),
                [&](double share, const std::string& label) {
                  const double y = std::round(std::lerp(bottom, top, share));
                  rule({left, y}, {right, y});
                  pen.text(pen.fonts.small, {left - pen.px(7), y}, {1, 0.5}, ink(palette.quiet),
                           fitted(pen, label, pen.px(66)));
                });
  pen.list.AddRect(vec({left, top}), vec({right, bottom}), ink(palette.line));
  pen.text(pen.fonts.small, {left, top - pen.px(6)}, {0, 1}, ink(palette.text),
           title_of(plot.y, {low.y, high.y}));
  pen.text(pen.fonts.small, {right, bottom + pen.px(25)}, {1, 0}, ink(palette.text),
           title_of(plot.x, {low.x, high.x}));
}

void draw_key(const Pen& pen, const Plot& plot, const Box& room) {
  const Plot::Key& key = plot.key;
  if (key.name.empty()) return;
  if (!key.shows_classes) {
    ColourStops stops{};
    for (int i = 0; i < std::ssize(stops); ++i) stops[i] = plot.colour_of(i * (kNoShade - 1) / 8);
    return draw_colour_bar(
        pen, room, key.name + (key.logarithmic ? ", log scale" : ""), stops, [&](double place) {
          if (key.unit >= Plot::Axis::Unit::date)
            return time_label(key.unit, std::lerp(key.range.low, key.range.high, place),
                              key.range.high - key.range.low);
          return short_number(key.logarithmic
                                  ? key.range.low * std::pow(key.range.high / key.range.low, place)
                                  : std::lerp(key.range.low, key.range.high, place),
                              3);
        });
  }
  if (key.classes.empty())
    return draw_legend_text(pen, room, fmt::format("by {}; colours repeat", key.name));
  // The names share the line, and the longest give way first.
  const double dot = pen.px(24);
  const auto width_with = [&](double longest) {
    double width = 0;
    for (const Plot::Key::Class& entry : key.classes)
      width += dot + std::min(pen.size_of(pen.fonts.small, entry.name).x, longest);
    return width;
  };
  double longest = pen.px(160);
  while (longest > pen.px(12) && width_with(longest) > room.width) longest -= pen.px(4) + 1;
  if (width_with(longest) > room.width) return draw_legend_text(pen, room, "by " + key.name);
  Point at{room.x + room.width - width_with(longest), room.y + room.height / 2.0};
  draw_legend_text(pen, {room.x, room.y, static_cast<int>(at.x) - room.x, room.height}, key.name);
  for (const Plot::Key::Class& entry : key.classes) {
    pen.list.AddCircleFilled(vec({at.x + pen.px(15), at.y}), static_cast<float>(pen.px(5)),
                             ink(plot.colour_of(entry.shade)));
    const std::string name = fitted(pen, entry.name, longest + 1);
    pen.text(pen.fonts.small, {at.x + dot, at.y}, {0, 0.5}, ink(pen.palette.text), name);
    at.x += dot + pen.size_of(pen.fonts.small, name).x;
  }
}

}  // namespace

void draw_plot_marks(const Pen& pen, const Pane& pane, const Projection& projection) {
  const Plot& plot = *pane.subject->picture->plot;
  const Point origin{1.0 * pane.box.x, 1.0 * pane.box.y};
  const bool has_axes = plot.form == Plot::Form::scatter;
  if (has_axes) draw_axes(pen, plot, projection, origin);
  for (const auto& [text, at] : plot.labels) {
    pen.text(pen.fonts.small,
             {origin.x + projection.x_of(at.x) + 1.4 * projection.radius + pen.px(3),
              origin.y + projection.y_of(at.y)},
             {0, 0.5}, ink(pen.palette.text, 0.8), fitted(pen, text, pen.px(110)));
  }
  draw_key(pen, plot, room_for_legend(pen, pane));
  pen.text(pen.fonts.small,
           has_axes ? Point{origin.x + projection.first_x, origin.y + projection.end_y + pen.px(25)}
                    : Point{origin.x + pen.px(12), origin.y + pen.px(10)},
           {0, 0}, ink(pen.palette.quiet), plot.remark);
}

void draw_column_names(const Pen& pen, const Pane& pane) {
  const Value& table = pane.subject->picture->value;
  const double side = 1 / pane.window.step;
  if (side < pen.px(22)) return;
  for (int column = 0; column < std::min(table.shape().cols, table.shape().rows); ++column) {
    const Point at = pane.to_screen({0, column + 0.5});
    pen.tag({std::max(at.x - pen.px(6), pane.visible.x + pen.px(150)), at.y}, {1, 0.5},
            fitted(pen, (*table.facts().columns)[column].name, pen.px(130)));
  }
}

}  // namespace warplight::render
