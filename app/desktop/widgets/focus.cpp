#include "app/desktop/widgets/focus.hpp"

#include <QApplication>
#include <QLayout>
#include <QStatusBar>
#include <QTabBar>

namespace warplight::desktop {
namespace {

void add_laid_out(const QLayout& layout, QWidgetList& widgets) {
  for (int i = 0; i < layout.count(); ++i) {
    QLayoutItem& item = *layout.itemAt(i);
    if (item.widget() != nullptr) widgets.append(item.widget());
    if (item.layout() != nullptr) add_laid_out(*item.layout(), widgets);
  }
}

QWidgetList controls_in(QWidget& widget) {
  if (!widget.isVisible() || !widget.isEnabled()) return {};
  QWidgetList laid_out;
  if (widget.layout() != nullptr) add_laid_out(*widget.layout(), laid_out);
  QWidgetList children = widget.findChildren<QWidget*>(QString(), Qt::FindDirectChildrenOnly);
  std::ranges::sort(children, {}, [&](QWidget* child) {
    const qsizetype place = laid_out.indexOf(child);
    return std::tuple(place < 0, place, child->y(), child->x());
  });
  QWidgetList controls;
  if ((widget.focusPolicy() & Qt::TabFocus) != 0 && widget.focusProxy() == nullptr)
    controls.append(&widget);
  for (QWidget* child : children) {
    if (!child->isWindow()) controls += controls_in(*child);
  }
  return controls;
}

/// From the top: the left column, the middle, the right column, and what lies below.
QWidgetList parts_of(QMainWindow& window) {
  if (window.centralWidget() == nullptr) return {};
  QWidgetList parts = window.findChildren<QWidget*>(QString(), Qt::FindDirectChildrenOnly);
  // A dock behind another's tab counts as visible, but lies outside the window.
  parts.removeIf([&](const QWidget* part) {
    return part->isWindow() || !part->isVisible() || !window.rect().intersects(part->geometry());
  });
  const QRect middle = window.centralWidget()->geometry();
  std::ranges::sort(parts, {}, [&](const QWidget* part) {
    const int column = part->geometry().bottom() < middle.top() ? 0
                       : part->x() > middle.right()             ? 3
                       : part->y() > middle.bottom()            ? 4
                       : part->x() < middle.left()              ? 1
                                                                : 2;
    return std::tuple(column, part->y(), part->x());
  });
  return parts;
}

qsizetype place_of_holder(const QWidgetList& parts, const QWidget* widget) {
  const auto holder = std::ranges::find_if(
      parts, [&](const QWidget* part) { return widget != nullptr && part->isAncestorOf(widget); });
  return holder != parts.end() ? holder - parts.begin() : -1;
}

QWidget& beside(const QWidgetList& ring, qsizetype place, bool forward) {
  if (place < 0) return forward ? *ring.front() : *ring.back();
  return *ring[(place + (forward ? 1 : ring.size() - 1)) % ring.size()];
}

void enter(QWidget& part) {
  const QWidgetList controls = controls_in(part);
  if (controls.empty()) return;
  if (!part.isActiveWindow()) part.activateWindow();
  part.window()->setAttribute(Qt::WA_KeyboardFocusChange);
  controls.front()->setFocus(Qt::TabFocusReason);
}

}  // namespace

bool focus_next_control(QMainWindow& window, bool forward) {
  const QWidgetList parts = parts_of(window);
  QWidgetList controls;
  for (QWidget* part : parts) controls += controls_in(*part);
  if (controls.empty()) return false;
  const qsizetype place = controls.indexOf(window.focusWidget());
  // Qt also asks when the control in focus is hidden or disabled. The focus then stays in its
  // panel, or else goes to the picture, where a stray key changes nothing.
  if (place < 0 && window.focusWidget() != nullptr) {
    const qsizetype holder = place_of_holder(parts, window.focusWidget());
    QWidgetList near = holder >= 0 ? controls_in(*parts[holder]) : QWidgetList();
    near << controls_in(*window.centralWidget()) << controls;
    near.front()->setFocus(Qt::OtherFocusReason);
    return true;
  }
  window.setAttribute(Qt::WA_KeyboardFocusChange);
  beside(controls, place, forward).setFocus(forward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
  return true;
}

void focus_next_panel(QMainWindow& window, bool forward) {
  QWidgetList parts = parts_of(window);
  for (QDockWidget* dock : window.findChildren<QDockWidget*>()) {
    if (dock->isFloating()) parts.append(dock);
  }
  parts.removeIf([](QWidget* part) {
    return qobject_cast<QTabBar*>(part) != nullptr || controls_in(*part).empty();
  });
  if (!parts.empty())
    enter(beside(parts, place_of_holder(parts, QApplication::focusWidget()), forward));
}

void focus_panel(QDockWidget& dock) {
  dock.show();
  dock.raise();
  enter(dock);
}

}  // namespace warplight::desktop
