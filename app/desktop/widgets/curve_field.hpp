#pragma once

#include <QWidget>

#include "compute/core/operation/parameter.hpp"

namespace warplight::desktop {

/// A tone curve whose points are dragged. A click adds one, and a double click removes it. The
/// arrows move the chosen point, Space goes to the next, Insert adds one and Backspace removes it.
class CurveField : public QWidget {
  Q_OBJECT

 public:
  CurveField();

  /// Rows of x and y.
  void set_points(const NumberGrid& points);

 Q_SIGNALS:
  void changed(const std::string& text);
  void finished();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QTransform to_screen() const;
  NumberGrid grid() const;
  void add_point(QPointF at);
  void move_point(QPointF to);
  void remove_point();

  QList<QPointF> points_;  // In the order of x.
  qsizetype chosen_ = 0;
};

}  // namespace warplight::desktop
