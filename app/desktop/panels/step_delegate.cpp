#include "app/desktop/panels/step_delegate.hpp"

#include <QPainter>
#include <QPainterPath>

#include "app/desktop/panels/pipeline_panel.hpp"
#include "app/desktop/widgets/icons.hpp"
#include "app/desktop/widgets/theme.hpp"

namespace warplight::desktop {
namespace {

constexpr int kSwitchWidth = 28;
constexpr QSize kThumbnail(40, 30);
constexpr int kTextStart = kSwitchWidth + kThumbnail.width() + 8;
constexpr int kStepPadding = 6;
constexpr int kLanePitch = 7;
constexpr int kMostLanes = 6;

}  // namespace

int StepDelegate::wires_width() const {
  int lanes = 0;
  for (const session::Wire& wire : model_.wires()) lanes = std::max(lanes, wire.lane);
  return lanes == 0 ? kStepPadding : 22 + kLanePitch * std::min(lanes, kMostLanes);
}

int StepDelegate::text_width() const {
  return std::max(view_.viewport()->width() - kTextStart - wires_width(), 40);
}

void StepDelegate::initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const {
  QStyledItemDelegate::initStyleOption(option, index);
  option->text.clear();
}

QSize StepDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const QRect title = option.fontMetrics.boundingRect({0, 0, text_width(), 0}, Qt::TextWordWrap,
                                                      index.data().toString());
  return {kTextStart, title.height() + option.fontMetrics.height() + 2 * kStepPadding};
}

void StepDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
  QStyledItemDelegate::paint(painter, option, index);
  painter->save();
  painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  const QRect frame(
      {option.rect.left() + kSwitchWidth, option.rect.center().y() + 1 - kThumbnail.height() / 2},
      kThumbnail);
  painter->fillRect(frame, colour_of(theme().canvas));
  if (const QImage image = model_.thumbnail_of(index.row()); !image.isNull()) {
    QRect fitted({}, image.size().scaled(kThumbnail, Qt::KeepAspectRatio).expandedTo({2, 2}));
    fitted.moveCenter(frame.center());
    const QImage small = image.scaled(fitted.size() * view_.devicePixelRatioF(),
                                      Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    painter->drawImage(fitted, small);
  } else {
    icon_named(model_.symbol_of(index.row()))
        .paint(painter, frame.adjusted(0, 7, 0, -7), Qt::AlignCenter, QIcon::Disabled);
  }

  const QRect text(option.rect.left() + kTextStart, option.rect.top() + kStepPadding, text_width(),
                   option.rect.height() - 2 * kStepPadding);
  const QModelIndex time = index.siblingAtColumn(1);
  painter->setPen(index.data(Qt::ForegroundRole).value<QColor>());
  painter->drawText(text, Qt::AlignTop | Qt::TextWordWrap, index.data().toString());
  painter->setPen(time.data(Qt::ForegroundRole).value<QColor>());
  painter->drawText(text, Qt::AlignBottom | Qt::AlignRight, time.data().toString());
  painter->setPen(colour_of(theme().quiet));
  const int room =
      text.width() - option.fontMetrics.horizontalAdvance(time.data().toString()) - kStepPadding;
  painter->drawText(
      text, Qt::AlignBottom,
      option.fontMetrics.elidedText(model_.settings_of(index.row()), Qt::ElideRight, room));
  if (wires_width() > kStepPadding)
    paint_wires(*painter, option.rect.adjusted(kTextStart + text_width(), 0, 0, 0), index.row());
  painter->restore();
}

void StepDelegate::paint_wires(QPainter& painter, const QRect& area, int row) const {
  const QPointF node(area.left() + 13, area.center().y() + 0.5);
  const double top = area.top();
  const double bottom = area.bottom() + 1;
  for (const auto& [from, to, port, lane] : model_.wires()) {
    if (row < from || row > to) continue;
    const double x = node.x() + (lane == 0 ? 0 : 3 + kLanePitch * std::min(lane, kMostLanes));
    QPainterPath path({x, row == from ? bottom : top});
    if (row == from || row == to) {
      path.quadTo({x, node.y()}, node);
    } else {
      path.lineTo(x, bottom);
    }
    painter.strokePath(path,
                       QPen(colour_of(port == "in" ? theme().accent : theme().transfer), 1.6));
  }
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour_of(theme().text));
  painter.drawEllipse(node, 3.5, 3.5);
}

}  // namespace warplight::desktop
