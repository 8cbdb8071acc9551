#pragma once

#include <QWidget>

#include "render/chart/timeline.hpp"

namespace warplight::desktop {

/// In the painter's font.
void paint_chart(QPainter& painter, const QRectF& box, const render::Chart& chart);

/// Shows a chart, or a sentence in its place. A timeline zooms and pans, and tells of the span
/// under the pointer.
class ChartView : public QWidget {
 public:
  ChartView();

  void set_chart(render::Chart chart);
  void set_notice(std::string notice);
  const std::optional<render::Chart>& chart() const { return chart_; }

  /// The chart as it is shown, at twice the pixels.
  QImage picture() const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void paint_on(QPainter& painter) const;
  /// Nothing unless it shows a timeline.
  std::optional<render::TimelinePlaces> places() const;
  void show_view(double from, double span);
  /// Both `about` and `shift` are shares of the view.
  void move_view(double factor, double about, double shift);

  std::optional<render::Chart> chart_;
  std::string notice_;
  double dragged_from_ = 0;
};

}  // namespace warplight::desktop
