#include "app/desktop/widgets/plot.hpp"

#include <QPainter>

#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "render/axis.hpp"

namespace warplight::desktop {
namespace {

/// At most `most` heights. A histogram's bins are summed, and a curve keeps each stretch's peak.
std::vector<double> heights_of(const Plot::Content& content, const Plot::Curve& curve,
                               std::size_t most) {
  const std::size_t group = divide_up(std::max<std::size_t>(curve.values.size(), 1), most);
  std::vector<double> heights;
  for (std::size_t i = 0; i < curve.values.size(); ++i) {
    if (i % group == 0) heights.push_back(content.is_histogram ? 0 : NAN);
    heights.back() = content.is_histogram ? heights.back() + curve.values[i]
                                          : std::fmax(heights.back(), curve.values[i]);
  }
  for (double& height : heights) {
    height = content.is_histogram  ? std::sqrt(height)
             : content.logarithmic ? std::log10(height)
                                   : height;
  }
  return heights;
}

render::Range extent_of(const std::vector<std::vector<double>>& curves, bool from_zero) {
  render::Range extent{from_zero ? 0 : HUGE_VAL, -HUGE_VAL};
  for (const std::vector<double>& heights : curves) {
    for (const double height : heights) {
      if (std::isfinite(height))
        extent = {std::min(extent.low, height), std::max(extent.high, height)};
    }
  }
  return extent.low <= extent.high ? extent : render::Range{};
}

render::Colour colour_for(const Plot::Curve& curve) {
  return curve.channel ? theme().channels.at(*curve.channel) : theme().accent;
}

/// Names the curves in the corner that the fewest of their points lie in.
void draw_key(QPainter& painter, const std::vector<Plot::Curve>& curves, const QRectF& area,
              const QPolygonF& points) {
  const QFontMetrics metrics = painter.fontMetrics();
  QSizeF size(0, metrics.height() * static_cast<double>(curves.size()));
  for (const Plot::Curve& curve : curves)
    size.rwidth() = std::max(size.width(), metrics.horizontalAdvance(qt(curve.name)) + 10.0);
  const std::array corners = {QRectF({area.right() - size.width(), area.top()}, size),
                              QRectF({area.left(), area.bottom() - size.height()}, size)};
  QRectF box = std::ranges::min(corners, {}, [&](const QRectF& corner) {
    return std::ranges::count_if(points, [&](const QPointF& at) { return corner.contains(at); });
  });
  for (const Plot::Curve& curve : curves) {
    painter.setPen(colour_of(colour_for(curve)));
    painter.drawText(box, Qt::AlignHCenter | Qt::AlignTop, qt(curve.name));
    box.translate(0, metrics.height());
  }
}

}  // namespace

void Plot::set_content(Content content) {
  content_ = std::move(content);
  setVisible(!content_.curves.empty());
  update();
}

void Plot::paintEvent(QPaintEvent* /*event*/) {
  std::vector<std::vector<double>> curves;
  for (const Curve& curve : content_.curves)
    curves.push_back(heights_of(content_, curve, content_.is_histogram ? 128 : 400));
  const render::Range extent = extent_of(curves, content_.is_histogram);
  const auto down_label = [&](double height) {
    return content_.is_histogram
               ? QString()
               : qt(render::short_number(content_.logarithmic ? std::pow(10, height) : height, 3));
  };

  QPainter painter(this);
  QFont small = font();
  small.setPixelSize(11);
  painter.setFont(small);
  const QFontMetrics metrics(small);
  const int label_width = std::max(metrics.horizontalAdvance(down_label(extent.low)),
                                   metrics.horizontalAdvance(down_label(extent.high)));
  const QRectF area(QPointF(label_width > 0 ? label_width + 5 : 0, 0),
                    QPointF(width(), height() - 16));
  painter.fillRect(area, colour_of(theme().window));
  painter.setPen(colour_of(theme().quiet));
  const QRectF below(area.left(), area.bottom() + 2, area.width(), 14);
  painter.drawText(below, Qt::AlignLeft, qt(render::short_number(content_.across.low)));
  painter.drawText(below, Qt::AlignHCenter, qt(content_.across_name));
  painter.drawText(below, Qt::AlignRight, qt(render::short_number(content_.across.high)));
  const QRectF beside(0, 0, label_width, area.height());
  painter.drawText(beside, Qt::AlignRight | Qt::AlignTop, down_label(extent.high));
  painter.drawText(beside, Qt::AlignRight | Qt::AlignBottom, down_label(extent.low));

  const render::Normaliser<double> normalised(extent.low, extent.high);
  QPolygonF all_points;
  for (std::size_t c = 0; c < curves.size(); ++c) {
    const render::Colour colour = colour_for(content_.curves[c]);
    QPolygonF line;
    const double gaps = std::max(static_cast<double>(curves[c].size()) - 1, 1.0);
    for (std::size_t i = 0; i < curves[c].size(); ++i) {
      if (!std::isfinite(curves[c][i])) continue;
      line.append({area.left() + area.width() * static_cast<double>(i) / gaps,
                   area.bottom() - 1 - (area.height() - 4) * normalised(curves[c][i])});
    }
    // A pen of one pixel and a fill with hard edges take Qt's fast paths, which matters at every
    // step of a drag.
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour_of(colour), 1));
    painter.drawPolyline(line);
    all_points << line;
    if (!content_.is_histogram) continue;
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour_of(colour, 0.22));
    painter.drawPolygon(line << area.bottomRight() << area.bottomLeft());
  }
  if (!content_.is_histogram) draw_key(painter, content_.curves, area, all_points);
}

}  // namespace warplight::desktop
