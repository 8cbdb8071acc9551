#include "tests/app/desktop/audit.hpp"

#include <QApplication>
#include <QDockWidget>
#include <QHeaderView>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenuBar>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QScrollBar>
#include <QShortcut>
#include <QSpinBox>
#include <QTabBar>
#include <QTest>
#include <QTextDocumentFragment>
#include <QToolButton>
#include <QToolTip>

#include "app/desktop/viewport/viewport.hpp"
#include "app/desktop/widgets/banner.hpp"
#include "app/desktop/widgets/elision.hpp"

namespace warplight::testing {
namespace {

template <class T>
bool is(const QObject* object) {
  return dynamic_cast<const T*>(object) != nullptr;
}

std::string name_of(const QWidget& widget) {
  QString name = widget.metaObject()->className();
  for (const char* key : {"objectName", "accessibleName", "text"}) {
    if (const QString text = widget.property(key).toString(); !text.isEmpty())
      return (name + " \"" + text.left(60) + '"').toStdString();
  }
  return name.toStdString() + (widget.isWindow() ? "" : " in " + name_of(*widget.parentWidget()));
}

/// Qt keeps a dock that lies behind another's tab, and a spare tab bar, outside the window.
QWidgetList shown_children(const QWidget& parent) {
  QWidgetList children = parent.findChildren<QWidget*>(QString(), Qt::FindDirectChildrenOnly);
  children.removeIf([](const QWidget* child) {
    return child->isWindow() || !child->isVisible() ||
           (is<QMainWindow>(child->parent()) && child->geometry().right() < 0);
  });
  return children;
}

QWidgetList all_shown(QWidget& window) {
  QWidgetList all = {&window};
  for (qsizetype i = 0; i < all.size(); ++i) all += shown_children(*all[i]);
  return all;
}

/// Whether a user works it directly, and not as a part of something else.
bool is_control(const QWidget& widget) {
  const QWidget* parent = widget.parentWidget();
  if (is<QScrollBar>(&widget) || is<QHeaderView>(&widget) || is<QAbstractSpinBox>(parent) ||
      (is<QAbstractButton>(&widget) &&
       (is<QDockWidget>(parent) || is<QAbstractItemView>(parent) || is<QTabBar>(parent))))
    return false;
  if (const auto* area = qobject_cast<const QScrollArea*>(&widget))
    return area->verticalScrollBar()->maximum() > 0;
  return is<QAbstractButton>(&widget) || is<QAbstractSlider>(&widget) || is<QComboBox>(&widget) ||
         is<QLineEdit>(&widget) || is<QAbstractSpinBox>(&widget) || is<QTabBar>(&widget) ||
         is<QAbstractScrollArea>(&widget) ||
         (widget.focusPolicy() != Qt::NoFocus && widget.focusProxy() == nullptr &&
          !is<QLabel>(&widget) && !widget.isWindow());
}

bool tooltip_has(QWidget& widget, QPoint point, const QString& text) {
  QHelpEvent hover(QEvent::ToolTip, point, widget.mapToGlobal(point));
  QCoreApplication::sendEvent(&widget, &hover);
  const QString shown = QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
  for (QWidget* top : QApplication::topLevelWidgets()) {
    if (top->windowType() == Qt::ToolTip) delete top;
  }
  return shown.simplified().contains(text.simplified());
}

bool label_fits(QLabel& label) {
  const int room = label.contentsRect().width();
  if (is<desktop::ElidedLabel>(&label))
    return label.fontMetrics().horizontalAdvance(label.text()) <= room ||
           tooltip_has(label, {}, label.text());
  if (!label.wordWrap())
    return label.sizeHint().width() <= label.width() && label.sizeHint().height() <= label.height();
  const QRect needed =
      label.fontMetrics().boundingRect({0, 0, room, 0}, Qt::TextWordWrap, label.text());
  return label.text().isEmpty() ||
         (needed.width() <= room + 1 && label.heightForWidth(label.width()) <= label.height());
}

/// The first heading or cell in view that is cut short with no tooltip, or nothing.
QString cut_cell(QAbstractItemView& view) {
  const QAbstractItemModel& model = *view.model();
  const auto width_of = [&](const QString& text) {
    return view.fontMetrics().horizontalAdvance(text);
  };
  if (const auto* header = qobject_cast<QHeaderView*>(&view)) {
    for (int i = 0; header->orientation() == Qt::Horizontal && i < std::min(header->count(), 20);
         ++i) {
      QString text = model.headerData(i, Qt::Horizontal).toString();
      if (!header->isSectionHidden(i) && width_of(text) + 18 > header->sectionSize(i)) return text;
    }
    return {};
  }
  for (int x = 4; x < view.viewport()->width(); x += 60) {
    for (int y = 4; y < std::min(view.viewport()->height(), 120); y += 24) {
      const QModelIndex cell = view.indexAt({x, y});
      QString text = cell.data().toString();
      if (!text.isEmpty() && !view.property("wordWrap").toBool() &&
          width_of(text) + 12 > view.visualRect(cell).width() &&
          !tooltip_has(*view.viewport(), {x, y}, text))
        return text;
    }
  }
  return {};
}

bool text_fits(QWidget& widget) {
  const QFontMetrics metrics = widget.fontMetrics();
  if (auto* label = qobject_cast<QLabel*>(&widget)) return label_fits(*label);
  if (const auto* combo = qobject_cast<QComboBox*>(&widget))
    return metrics.horizontalAdvance(combo->currentText()) <= desktop::text_room(*combo) ||
           tooltip_has(widget, {}, combo->currentText());
  if (const auto* line = qobject_cast<QLineEdit*>(&widget))
    return metrics.horizontalAdvance(line->placeholderText()) <= line->width() - 16;
  if (is<QTabBar>(&widget)) return widget.sizeHint().width() <= widget.width();
  // Tool bars and menu bars put what they have no room for behind this.
  if (widget.objectName().endsWith("_ext_button")) return false;
  const auto* button = qobject_cast<QAbstractButton*>(&widget);
  return button == nullptr || button->text().isEmpty() ||
         (button->sizeHint().width() <= button->width() && metrics.height() <= button->height());
}

bool has_words(const QString& text) {
  return std::ranges::any_of(text, [](QChar letter) { return letter.isLetter(); });
}

bool is_in_a_menu(const QWidget& widget) {
  const auto* button = qobject_cast<const QToolButton*>(&widget);
  return button != nullptr && button->defaultAction() != nullptr &&
         std::ranges::any_of(button->defaultAction()->associatedObjects(), is<QMenu>);
}

/// The controls that Tab comes to. `comes_round` says whether it gets back to where it began.
QWidgetList tab_stops(QWidget& window, bool& comes_round) {
  constexpr int kMostPresses = 200;
  const auto press_tab = [&] {
    QWidget* from = window.focusWidget() != nullptr ? window.focusWidget() : &window;
    const auto* editor = qobject_cast<QPlainTextEdit*>(from);
    QKeyEvent tab(
        QEvent::KeyPress, Qt::Key_Tab,
        editor != nullptr && !editor->isReadOnly() ? Qt::ControlModifier : Qt::NoModifier);
    QCoreApplication::sendEvent(from, &tab);
    return window.focusWidget();
  };
  QWidget* before = window.focusWidget();
  QWidgetList stops = {press_tab()};
  comes_round = false;
  for (int presses = 0; presses < kMostPresses && !comes_round; ++presses) {
    QWidget* next = press_tab();
    comes_round = next == stops.front() && stops.size() > 1;
    if (!stops.contains(next)) stops.append(next);
  }
  comes_round = comes_round || stops.size() == 1;
  if (before != nullptr) before->setFocus();
  for (QScrollArea* area : window.findChildren<QScrollArea*>()) area->ensureVisible(0, 0);
  stops.removeAll(nullptr);
  return stops;
}

QImage look_of(QWidget& widget) {
  auto* viewport = qobject_cast<desktop::Viewport*>(&widget);
  return viewport != nullptr ? viewport->pixels() : widget.grab().toImage();
}

void add_clashes(const QList<std::pair<QKeySequence, QString>>& keys, Faults& faults) {
  QHash<QKeySequence, QString> owners;
  for (const auto& [key, owner] : keys) {
    if (owners.contains(key))
      faults.push_back(
          (key.toString() + " is both " + owners[key] + " and " + owner).toStdString());
    if (!key.isEmpty()) owners[key] = owner;
  }
}

}  // namespace

Faults geometry_faults(QWidget& window, QSize room) {
  Faults faults;
  if (const QSize size = window.size(); size.boundedTo(room) != size)
    faults.push_back(QString("the window is %1×%2, on %3×%4")
                         .arg(size.width())
                         .arg(size.height())
                         .arg(room.width())
                         .arg(room.height())
                         .toStdString());
  for (const QWidget* parent : all_shown(window)) {
    // A panel may scroll down, but not sideways. Lists and text scroll their own ways.
    const bool scrolls =
        is<QScrollArea>(parent->parent()) && parent->objectName().endsWith("viewport");
    const QWidgetList children = shown_children(*parent);
    for (qsizetype i = 0; i < children.size(); ++i) {
      const QRect place = children[i]->geometry();
      if (place.isEmpty()) continue;
      if (scrolls ? place.width() > parent->width() : !parent->rect().contains(place))
        faults.push_back(name_of(*children[i]) + " is cut off by " + name_of(*parent));
      for (const QWidget* sibling : children.first(i)) {
        // A splitter's handle takes the mouse a little beyond what it shows.
        const auto floats = [](const QWidget* widget) {
          return is<desktop::Banner>(widget) || widget->inherits("QSplitterHandle") ||
                 widget->inherits("QSizeGrip");
        };
        if (place.intersects(sibling->geometry()) && !floats(sibling) && !floats(children[i]))
          faults.push_back(name_of(*children[i]) + " lies on " + name_of(*sibling));
      }
    }
  }
  return faults;
}

Faults text_faults(QWidget& window) {
  Faults faults;
  for (QWidget* widget : all_shown(window)) {
    if (!text_fits(*widget)) faults.push_back(name_of(*widget) + " has no room for its text");
    auto* view = qobject_cast<QAbstractItemView*>(widget);
    if (const QString cut = view != nullptr ? cut_cell(*view) : ""; !cut.isEmpty())
      faults.push_back(name_of(*widget) + " has no room for " + cut.toStdString());
  }
  return faults;
}

Faults label_faults(QWidget& window) {
  QWidgetList labelled;
  for (const QLabel* label : window.findChildren<QLabel*>()) {
    if (label->isVisible() && has_words(label->text())) labelled.append(label->buddy());
  }
  Faults faults;
  for (QWidget* widget : all_shown(window)) {
    const auto* button = qobject_cast<QAbstractButton*>(widget);
    if (is_control(*widget) && !is<QTabBar>(widget) && !labelled.contains(widget) &&
        !has_words(widget->accessibleName()) && (button == nullptr || !has_words(button->text())))
      faults.push_back(name_of(*widget) + " has no label");
  }
  return faults;
}

Faults keyboard_faults(QWidget& window) {
  bool comes_round = false;
  const QWidgetList stops = tab_stops(window, comes_round);
  const QWidgetList shown = all_shown(window);
  Faults faults;
  if (!comes_round) faults.push_back("Tab never leaves " + name_of(*stops.back()));
  for (QWidget* stop : stops) {
    if (!shown.contains(stop)) faults.push_back("Tab goes out of sight, to " + name_of(*stop));
  }
  for (QWidget* widget : shown) {
    if (is_control(*widget) && widget->isEnabled() && !stops.contains(widget) &&
        !stops.contains(widget->focusProxy()) && !is_in_a_menu(*widget))
      faults.push_back("no key reaches " + name_of(*widget));
  }
  return faults;
}

Faults focus_faults(QWidget& window, std::set<std::string>& seen) {
  bool comes_round = false;
  QWidget* before = window.focusWidget();
  Faults faults;
  for (QWidget* stop : tab_stops(window, comes_round)) {
    if (!seen.insert(name_of(*stop)).second) continue;
    stop->setFocus(Qt::TabFocusReason);
    const QImage with = look_of(*stop);
    stop->clearFocus();
    if (look_of(*stop) == with) faults.push_back(name_of(*stop) + " does not show its focus");
  }
  if (before != nullptr) before->setFocus();
  return faults;
}

Faults shortcut_faults(QWidget& window) {
  Faults faults;
  QList<std::pair<QKeySequence, QString>> everywhere;
  for (const QAction* action : window.findChildren<QAction*>()) {
    // One that works only inside a widget has its twin in the next such widget.
    if (action->shortcutContext() != Qt::WindowShortcut) continue;
    for (const QKeySequence& key : action->shortcuts())
      everywhere.emplace_back(key, action->text());
  }
  for (const QShortcut* shortcut : window.findChildren<QShortcut*>())
    everywhere.emplace_back(shortcut->key(), "a shortcut");
  for (const QWidget* widget : window.findChildren<QWidget*>()) {
    const auto* button = qobject_cast<const QAbstractButton*>(widget);
    if (button != nullptr && button->isVisible())
      everywhere.emplace_back(button->shortcut(), button->text());
    if (!is<QMenu>(widget) && !is<QMenuBar>(widget)) continue;
    QList<std::pair<QKeySequence, QString>> entries;
    for (const QAction* action : widget->actions())
      entries.emplace_back(QKeySequence::mnemonic(action->text()), action->text());
    if (is<QMenu>(widget)) add_clashes(entries, faults);
    if (is<QMenuBar>(widget)) everywhere += entries;
  }
  add_clashes(everywhere, faults);
  return faults;
}

}  // namespace warplight::testing
