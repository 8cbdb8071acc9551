#include "app/desktop/widgets/elision.hpp"

#include <QAbstractItemView>
#include <QHelpEvent>
#include <QPainter>
#include <QStyleOptionComboBox>
#include <QToolTip>

#include "app/desktop/widgets/text.hpp"

namespace warplight::desktop {
namespace {

/// The tooltip for text that is cut short at a point of a widget, or nothing.
QString whole_text_at(const QWidget& widget, QPoint point) {
  const auto if_wider = [&](const QString& text, int room, const QString& help) {
    if (widget.fontMetrics().horizontalAdvance(text) <= room) return QString();
    const QString whole = tooltip_text(text.toStdString());
    return help.isEmpty() || help == whole ? whole : whole + "<hr>" + help;
  };
  if (const auto* label = qobject_cast<const QLabel*>(&widget))
    return if_wider(label->text(), label->contentsRect().width(), {});
  if (const auto* combo = qobject_cast<const QComboBox*>(&widget))
    return if_wider(combo->currentText(), text_room(*combo), combo->toolTip());
  const auto* view = qobject_cast<const QAbstractItemView*>(widget.parent());
  if (view == nullptr) return {};
  const QModelIndex cell = view->indexAt(point);
  const int padding = cell.data(Qt::CheckStateRole).isValid() ? 44 : 20;
  return if_wider(cell.data().toString(), view->visualRect(cell).width() - padding,
                  cell.data(Qt::ToolTipRole).toString());
}

}  // namespace

ElidedLabel::ElidedLabel() {
  setTextFormat(Qt::PlainText);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()),
                          fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

int text_room(const QComboBox& combo) {
  QStyleOptionComboBox option;
  option.initFrom(&combo);
  return combo.style()
             ->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, &combo)
             .width() -
         2;
}

void WholeText::watch(QWidget& widget) {
  if (const auto* view = qobject_cast<QAbstractItemView*>(&widget)) {
    view->viewport()->installEventFilter(this);
  } else if (qobject_cast<QComboBox*>(&widget) != nullptr ||
             dynamic_cast<ElidedLabel*>(&widget) != nullptr) {
    widget.installEventFilter(this);
  }
}

bool WholeText::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::MouseButtonPress || event->type() == QEvent::KeyPress) {
    constexpr int kWidestList = 560;
    constexpr int kScrollBar = 16;
    if (const auto* combo = qobject_cast<QComboBox*>(watched)) {
      combo->view()->setMinimumWidth(
          std::clamp(combo->view()->sizeHintForColumn(0) + kScrollBar, 0, kWidestList));
    }
  }
  if (event->type() != QEvent::ToolTip) return false;
  auto* widget = static_cast<QWidget*>(watched);
  const auto& asked = static_cast<QHelpEvent&>(*event);
  const QString whole = whole_text_at(*widget, asked.pos());
  if (!whole.isEmpty()) QToolTip::showText(asked.globalPos(), whole, widget);
  return !whole.isEmpty();
}

}  // namespace warplight::desktop
