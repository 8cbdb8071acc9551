#include "app/desktop/widgets/chart_view.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QTextDocument>
#include <QToolTip>

#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"

namespace warplight::desktop {
namespace {

using render::Area;
using render::Ink;
using render::Point;

constexpr double kChartMargin = 9;
constexpr double kLeastView = 1e-6;

class QtPainter final : public render::Painter {
 public:
  QtPainter(QPainter& painter, const QFont& font) : painter_(painter), metrics_(font) {}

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
  QtPainter ours(painter, painter.font());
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
  QtPainter ours(painter, font());
  const Area whole{0, 0, 1.0 * width(), 1.0 * height()};
  ours.fill(whole, {&render::Palette::panel});
  if (chart_) return render::draw_chart(ours, whole.inset(kChartMargin), *chart_);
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

std::optional<render::TimelinePlaces> ChartView::places() const {
  const auto* timeline = chart_ ? std::get_if<render::Timeline>(&*chart_) : nullptr;
  if (timeline == nullptr) return std::nullopt;
  QPainter idle;
  const render::TimelinePlaces found(QtPainter(idle, font()),
                                     Area{0, 0, 1.0 * width(), 1.0 * height()}.inset(kChartMargin),
                                     *timeline);
  return found.is_shown() ? std::optional(found) : std::nullopt;
}

void ChartView::show_view(double from, double span) {
  auto* timeline = chart_ ? std::get_if<render::Timeline>(&*chart_) : nullptr;
  if (timeline == nullptr) return;
  span = std::clamp(span, kLeastView, 1.0);
  timeline->view_from = std::clamp(from, 0.0, 1 - span);
  timeline->view_to = timeline->view_from + span;
  update();
}

void ChartView::move_view(double factor, double about, double shift) {
  const auto shown = places();
  if (!shown) return;
  const double old_span = (shown->to() - shown->from()) / shown->whole();
  const double span = std::clamp(old_span / factor, kLeastView, 1.0);
  show_view(shown->from() / shown->whole() + about * (old_span - span) + shift * span, span);
}

bool ChartView::event(QEvent* event) {
  const auto shown = event->type() == QEvent::ToolTip ? places() : std::nullopt;
  if (!shown || !chart_) return QWidget::event(event);
  const auto& help = *static_cast<QHelpEvent*>(event);
  const render::Timeline::Span* span = shown->span_at({1.0 * help.x(), 1.0 * help.y()});
  const QString details =
      span != nullptr ? qt(details_of(*span, std::get<render::Timeline>(*chart_), *shown)) : "";
  // A kernel's name is full of angle brackets.
  QToolTip::showText(help.globalPos(), details.isEmpty() ? "" : Qt::convertFromPlainText(details),
                     this);
  return true;
}

void ChartView::wheelEvent(QWheelEvent* event) {
  if (const auto shown = places()) {
    const double about = (event->position().x() - shown->plot().left) / shown->plot().width();
    move_view(std::exp2(event->angleDelta().y() / 240.0), std::clamp(about, 0.0, 1.0), 0);
  }
}

void ChartView::mousePressEvent(QMouseEvent* event) { dragged_from_ = event->position().x(); }

void ChartView::mouseMoveEvent(QMouseEvent* event) {
  const double moved = std::exchange(dragged_from_, event->position().x()) - event->position().x();
  if (const auto shown = places()) move_view(1, 0, moved / shown->plot().width());
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* event) {
  const auto shown = places();
  const auto* span =
      shown ? shown->span_at({event->position().x(), event->position().y()}) : nullptr;
  if (!shown || span == nullptr) return show_view(0, 1);
  show_view((span->start - span->length / 2) / shown->whole(), 2 * span->length / shown->whole());
}

void ChartView::keyPressEvent(QKeyEvent* event) {
  switch (event->key()) {
    case Qt::Key_Up: return move_view(2, 0.5, 0);
    case Qt::Key_Down: return move_view(0.5, 0.5, 0);
    case Qt::Key_Left: return move_view(1, 0, -0.25);
    case Qt::Key_Right: return move_view(1, 0, 0.25);
    case Qt::Key_Home: return show_view(0, 1);
    default: QWidget::keyPressEvent(event);
  }
}

}  // namespace warplight::desktop
