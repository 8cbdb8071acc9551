#include <algorithm>

#include "render/chart/chart.hpp"

namespace warplight::render {

void draw(Painter& painter, const Area& area, const Wiring& chart) {
  const double em = painter.line_height();
  const int most_turns = std::max(std::ranges::max(chart.turns), 1);
  const auto cell = [&](int index, std::size_t count, double top, double height) {
    const double pitch = area.width() / static_cast<double>(count);
    const double gap = std::min(pitch / 8, em / 12);
    return Area{area.left + index * pitch + gap, top, area.left + (index + 1) * pitch - gap,
                top + height};
  };
  const double lanes_top = area.top + 1.4 * em;
  const double targets_top =
      chart.has_queues ? area.top + 0.45 * area.height() : area.bottom - 2.8 * em;
  const double turn_height =
      std::min((area.bottom - 1.4 * em - targets_top) / most_turns, 1.3 * em);

  painter.text({area.left, area.top}, {}, {&Palette::quiet}, "The 32 lanes of one warp");
  for (int lane = 0; lane < 32; ++lane) {
    const Area from = cell(lane, 32, lanes_top, 1.3 * em);
    const Area to = cell(chart.target_of_lane.at(lane), chart.turns.size(), targets_top, 0);
    painter.fill(from, {&Palette::accent});
    painter.line({from.centre().x, from.bottom}, to.centre(), {&Palette::accent, 0.75}, em / 14);
  }
  for (int target = 0; target < std::ssize(chart.turns); ++target) {
    const int turns = chart.turns[target];
    for (int turn = 0; turn < std::max(turns, 1); ++turn) {
      painter.fill(
          cell(target, chart.turns.size(), targets_top + turn * turn_height, 0.85 * turn_height),
          {turns == 0  ? &Palette::raised
           : turn == 0 ? &Palette::gpu
                       : &Palette::error});
    }
  }
  painter.text({area.left, targets_top + most_turns * turn_height + 0.3 * em}, {},
               {&Palette::quiet}, painter.elided(chart.targets_title, area.width()));
}

}  // namespace warplight::render
