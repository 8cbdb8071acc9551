#include "app/desktop/widgets/curve_field.hpp"

#include <QMouseEvent>
#include <QPainter>

#include "app/desktop/widgets/theme.hpp"
#include "compute/core/error.hpp"
#include "compute/ops/tone/grading/spline.hpp"

namespace warplight::desktop {
namespace {

constexpr double kMargin = 7;
constexpr double kLeastGap = 0.005;

}  // namespace

CurveField::CurveField() {
  setFixedHeight(170);
  setFocusPolicy(Qt::StrongFocus);
  setAccessibleName("Curve");
}

void CurveField::set_points(const NumberGrid& points) {
  points_ = {{0, 0}, {1, 1}};
  try {
    const ops::tone::Knots knots = ops::tone::knots_through(points);
    points_.clear();
    for (const auto& knot : std::span(knots.at, knots.count)) points_.append({knot.x, knot.y});
  } catch (const UsageError&) {
    // Running the step says what is wrong.
  }
  chosen_ = std::min(chosen_, points_.size() - 1);
  update();
}

QTransform CurveField::to_screen() const {
  return {width() - 2 * kMargin, 0, 0, 2 * kMargin - height(), kMargin, height() - kMargin};
}

NumberGrid CurveField::grid() const {
  NumberGrid points{static_cast<int>(points_.size()), 2};
  for (const QPointF& at : points_)
    points.numbers.insert(points.numbers.end(),
                          {std::round(at.x() * 1e3) / 1e3, std::round(at.y() * 1e3) / 1e3});
  return points;
}

void CurveField::paintEvent(QPaintEvent* /*event*/) {
  constexpr int kSamples = 100;
  QPainter painter(this);
  const QTransform screen = to_screen();
  painter.fillRect(screen.mapRect(QRectF(0, 0, 1, 1)), colour_of(theme().window));
  painter.setPen(colour_of(theme().line));
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    painter.drawLine(screen.map(QLineF(share, 0, share, 1)));
    painter.drawLine(screen.map(QLineF(0, share, 1, share)));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.drawLine(screen.map(QLineF(0, 0, 1, 1)));
  NumberGrid exact{static_cast<int>(points_.size()), 2};
  for (const QPointF& at : points_) exact.numbers.insert(exact.numbers.end(), {at.x(), at.y()});
  const ops::tone::Knots knots = ops::tone::knots_through(exact);
  QPolygonF curve;
  for (int i = 0; i <= kSamples; ++i)
    curve.append({1.0 * i / kSamples, knots(static_cast<float>(i) / kSamples)});
  painter.setPen(QPen(colour_of(theme().text), 1.5));
  painter.drawPolyline(screen.map(curve));
  for (qsizetype i = 0; i < points_.size(); ++i) {
    painter.setBrush(colour_of(i == chosen_ && hasFocus() ? theme().accent : theme().panel));
    painter.drawEllipse(screen.map(points_[i]), 4.5, 4.5);
  }
}

void CurveField::add_point(QPointF at) {
  const auto is_near = [&](QPointF other) { return std::abs(other.x() - at.x()) < 2 * kLeastGap; };
  if (points_.size() == ops::tone::Knots::kMost || std::ranges::any_of(points_, is_near)) return;
  chosen_ = std::ranges::count_if(points_, [&](QPointF other) { return other.x() < at.x(); });
  points_.insert(chosen_, at);
  move_point(at);
}

void CurveField::move_point(QPointF to) {
  const double least = chosen_ > 0 ? points_[chosen_ - 1].x() + kLeastGap : 0;
  const double most = chosen_ + 1 < points_.size() ? points_[chosen_ + 1].x() - kLeastGap : 1;
  points_[chosen_] = {least <= most ? std::clamp(to.x(), least, most) : points_[chosen_].x(),
                      std::clamp(to.y(), 0.0, 1.0)};
  Q_EMIT changed(to_text(grid()));
}

void CurveField::remove_point() {
  if (points_.size() == 2) return;
  points_.removeAt(chosen_);
  chosen_ = std::min(chosen_, points_.size() - 1);
  Q_EMIT changed(to_text(grid()));
}

void CurveField::mousePressEvent(QMouseEvent* event) {
  constexpr double kGrip = 10;
  const auto distance = [&](QPointF at) {
    return QLineF(to_screen().map(at), event->position()).length();
  };
  chosen_ = std::ranges::min_element(points_, {}, distance) - points_.begin();
  const QPointF at = to_screen().inverted().map(event->position());
  if (distance(points_[chosen_]) > kGrip) add_point({std::clamp(at.x(), 0.0, 1.0), at.y()});
  update();
}

void CurveField::mouseMoveEvent(QMouseEvent* event) {
  move_point(to_screen().inverted().map(event->position()));
}
void CurveField::mouseReleaseEvent(QMouseEvent* /*event*/) { Q_EMIT finished(); }
void CurveField::mouseDoubleClickEvent(QMouseEvent* /*event*/) { remove_point(); }

void CurveField::keyPressEvent(QKeyEvent* event) {
  constexpr double kNudge = 0.01;
  const QPointF own = points_[chosen_];
  switch (event->key()) {
    case Qt::Key_Left: move_point(own - QPointF(kNudge, 0)); break;
    case Qt::Key_Right: move_point(own + QPointF(kNudge, 0)); break;
    case Qt::Key_Down: move_point(own - QPointF(0, kNudge)); break;
    case Qt::Key_Up: move_point(own + QPointF(0, kNudge)); break;
    case Qt::Key_Space: chosen_ = (chosen_ + 1) % points_.size(); break;
    case Qt::Key_Insert: add_point((own + points_[chosen_ > 0 ? chosen_ - 1 : 1]) / 2); break;
    case Qt::Key_Backspace: remove_point(); break;
    default: return QWidget::keyPressEvent(event);
  }
  Q_EMIT finished();
  update();
}

}  // namespace warplight::desktop
