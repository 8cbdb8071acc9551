#include "app/desktop/widgets/series_view.hpp"

#include <QPainter>

#include "app/desktop/widgets/chart_view.hpp"

namespace warplight::desktop {

render::LineChart::Curve curve_of(std::span<const double> values, render::Range across, int channel,
                                  bool is_histogram) {
  render::LineChart::Curve curve{
      .ink = {&render::Palette::accent, 1, channel}, .has_dots = false, .is_filled = is_histogram};
  const std::size_t count = std::max<std::size_t>(values.size(), 2);
  const std::size_t group = divide_up<std::size_t>(count, is_histogram ? 128 : 400);
  for (std::size_t first = 0; first < values.size(); first += group) {
    double height = is_histogram ? 0 : NAN;
    for (const double value : values.subspan(first, std::min(group, values.size() - first)))
      height = is_histogram ? height + value : std::fmax(height, value);
    const double share = static_cast<double>(first) / static_cast<double>(count - 1);
    curve.points.push_back(
        {std::lerp(across.low, across.high, share), is_histogram ? std::sqrt(height) : height});
  }
  return curve;
}

void SeriesView::set_chart(render::LineChart chart) {
  chart_ = std::move(chart);
  setVisible(!chart_.curves.empty());
  update();
}

void SeriesView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  QFont small = font();
  small.setPixelSize(11);
  painter.setFont(small);
  paint_chart(painter, rect(), chart_);
}

}  // namespace warplight::desktop
