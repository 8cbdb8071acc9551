#include "app/desktop/widgets/chart_view.hpp"

#include <QMouseEvent>
#include <QPainter>

#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"

namespace warplight::desktop {
namespace {

using render::Area;
using render::Ink;
using render::Point;

class QtPainter final : public render::Painter {
 public:
  explicit QtPainter(QPainter& painter) : painter_(painter), metrics_(painter.font()) {}

  double line_height() const override { return metrics_.height(); }
  double width_of(const std::string& text) const override {
    return metrics_.horizontalAdvance(qt(text));
  }

  void fill(const Area& area, Ink ink) override {
    const QRectF box(area.left, area.top, area.width(), area.height());
    // Whole pixels take Qt's fast path.
    box == box.toRect() ? painter_.fillRect(box.toRect(), colour(ink))
                        : painter_.fillRect(box, colour(ink));
  }
  void line(Point from, Point to, Ink ink, double width) override {
    painter_.setPen(QPen(colour(ink), width, Qt::SolidLine, Qt::RoundCap));
    painter_.drawLine(QLineF(from.x, from.y, to.x, to.y));
  }
  void disc(Point centre, double radius, Ink ink) override {
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(colour(ink));
    painter_.drawEllipse(QPointF(centre.x, centre.y), radius, radius);
  }
  void text(Point at, Point anchor, Ink ink, const std::string& text) override {
    painter_.setPen(colour(ink));
    painter_.drawText(QPointF(at.x - anchor.x * width_of(text),
                              at.y - anchor.y * line_height() + metrics_.ascent()),
                      qt(text));
  }

 private:
  static QColor colour(Ink ink) { return colour_of(ink.in(theme()), ink.opacity); }

  QPainter& painter_;
  QFontMetricsF metrics_;
};

}  // namespace

void paint_chart(QPainter& painter, const QRectF& box, const render::Chart& chart) {
  painter.setRenderHint(QPainter::Antialiasing);
  QtPainter ours(painter);
  render::draw_chart(ours, {box.left(), box.top(), box.right(), box.bottom()}, chart);
}

ChartView::ChartView() { setMinimumSize(200, 80); }

void ChartView::set_chart(render::Chart chart) {
  setFocusPolicy(std::holds_alternative<render::Timeline>(chart) ? Qt::StrongFocus : Qt::NoFocus);
  chart_ = std::move(chart);
  update();
}

void ChartView::set_notice(std::string notice) {
  chart_.reset();
  notice_ = std::move(notice);
  update();
}

void ChartView::paint_on(QPainter& painter) const {
  painter.setFont(font());
  painter.setRenderHint(QPainter::Antialiasing);
  QtPainter ours(painter);
  const Area whole{0, 0, 1.0 * width(), 1.0 * height()};
  ours.fill(whole, {&render::Palette::panel});
  if (chart_) return render::draw_chart(ours, whole.inset(9), *chart_);
  ours.notice(whole, notice_);
}

QImage ChartView::picture() const {
  QImage image(2 * size(), QImage::Format_RGB32);
  QPainter painter(&image);
  painter.scale(2, 2);
  paint_on(painter);
  return image;
}

void ChartView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paint_on(painter);
  if (!hasFocus()) return;
  painter.setPen(colour_of(theme().accent));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5));
}

void ChartView::move_view(double factor, double about, double shift) {
  auto* timeline = chart_ ? std::get_if<render::Timeline>(&*chart_) : nullptr;
  if (timeline == nullptr) return;
  const double old_span = timeline->view_to - timeline->view_from;
  const double span = std::clamp(old_span / factor, 1e-6, 1.0);
  timeline->view_from =
      std::clamp(timeline->view_from + about * (old_span - span) + shift * span, 0.0, 1 - span);
  timeline->view_to = timeline->view_from + span;
  update();
}

void ChartView::wheelEvent(QWheelEvent* event) {
  move_view(std::exp2(event->angleDelta().y() / 240.0), event->position().x() / width(), 0);
}

void ChartView::mousePressEvent(QMouseEvent* event) { dragged_from_ = event->position().x(); }

void ChartView::mouseMoveEvent(QMouseEvent* event) {
  move_view(
      1, 0,
      (std::exchange(dragged_from_, event->position().x()) - event->position().x()) / width());
}

void ChartView::keyPressEvent(QKeyEvent* event) {
  switch (event->key()) {
    case Qt::Key_Up: return move_view(2, 0.5, 0);
    case Qt::Key_Down: return move_view(0.5, 0.5, 0);
    case Qt::Key_Left: return move_view(1, 0, -0.25);
    case Qt::Key_Right: return move_view(1, 0, 0.25);
    default: QWidget::keyPressEvent(event);
  }
}

}  // namespace warplight::desktop
