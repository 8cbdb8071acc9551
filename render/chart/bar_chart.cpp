#include <algorithm>

#include "render/chart/chart.hpp"

namespace warplight::render {

void draw(Painter& painter, const Area& area, const BarChart& chart) {
  const double em = painter.line_height();
  const auto count = static_cast<double>(chart.bars.size());
  const double pitch = std::min(area.height() / count, 5 * em);
  // With room, a bar has the whole width, under its name. Otherwise it lies beside it.
  const bool is_stacked = pitch >= 3.6 * em;
  double longest = 0;
  double lowest = 0;
  double names = 0;
  double readouts = 0;
  for (const BarChart::Bar& bar : chart.bars) {
    longest = std::max({longest, bar.value, bar.most});
    lowest = std::min(lowest, bar.value);
    names = std::min(std::max(names, painter.width_of(bar.name) + em / 2), area.width() / 3);
    if (bar.value != 0) readouts = std::max(readouts, painter.width_of(bar.readout) + em / 2);
  }
  double top = area.centre().y - pitch * count / 2;
  for (const BarChart::Bar& bar : chart.bars) {
    std::vector<std::string> details;
    if (!bar.detail.empty() && pitch >= 2.1 * em) {
      details = painter.wrapped(bar.detail, area.width());
      if (details.size() > 2 || pitch < 4.4 * em)
        details = {painter.elided(bar.detail, area.width())};
    }
    const double lines = (is_stacked ? 2.2 : 1) + 1.05 * static_cast<double>(details.size());
    const double text_y = top + (pitch - lines * em + em) / 2;
    const double bar_y = text_y + (is_stacked ? 1.1 * em : 0);
    const double left = area.left + (is_stacked ? 0 : names);
    const double right = area.right - (is_stacked ? 0 : readouts);
    const auto x_of = [&](double value) {
      return std::lerp(left, right, (value / 2 - lowest / 2) / (longest / 2 - lowest / 2));
    };
    painter.text(
        {area.left, text_y}, {0, 0.5}, {},
        painter.elided(bar.name, is_stacked ? area.width() - readouts : names - em / 2 + 1));
    // With no bar in its way, a readout may be a whole sentence.
    painter.text({area.right, text_y}, {1, 0.5}, {bar.value != 0 ? bar.ink.role : &Palette::quiet},
                 painter.elided(bar.readout, area.width() - names));
    const double half = std::min(0.35 * em, 0.4 * pitch);
    if (bar.value != 0 || is_stacked)
      painter.fill({left, bar_y - half, right, bar_y + half}, {&Palette::raised, 0.6});
    if (bar.value != 0) {
      const double from = x_of(std::min(bar.value, 0.0));
      painter.fill({from, bar_y - half, std::max(x_of(std::max(bar.value, 0.0)), from + em / 8),
                    bar_y + half},
                   bar.ink);
    }
    if (bar.most > 0) painter.line({x_of(bar.least), bar_y}, {x_of(bar.most), bar_y}, {}, em / 10);
    double y = bar_y;
    for (const std::string& line : details)
      painter.text({area.left, y += 1.05 * em}, {0, 0.5}, {&Palette::quiet}, line);
    top += pitch;
  }
}

}  // namespace warplight::render
