// The commands that go to, show, move and resize the docks.

#include <QApplication>
#include <QDockWidget>
#include <QTabBar>

#include "app/desktop/menus/commands.hpp"
#include "app/desktop/widgets/focus.hpp"
#include "app/desktop/window/main_window.hpp"

namespace warplight::desktop {
namespace {

constexpr int kStep = 40;  // Of one key press, in pixels.

QDockWidget* dock_in_focus() {
  for (QWidget* widget = QApplication::focusWidget(); widget != nullptr;
       widget = widget->parentWidget()) {
    if (auto* dock = qobject_cast<QDockWidget*>(widget)) return dock;
  }
  return nullptr;
}

int height_with_tabs(const QMainWindow& window, const QDockWidget& dock) {
  const QPoint below = dock.geometry().bottomLeft() + QPoint(0, 1);
  for (const QTabBar* tabs : window.findChildren<QTabBar*>(QString(), Qt::FindDirectChildrenOnly)) {
    if (tabs->isVisible() && tabs->geometry().contains(below))
      return dock.height() + tabs->height();
  }
  return dock.height();
}

void grow(QMainWindow& window, QDockWidget& dock, QSize change) {
  if (dock.isFloating()) return dock.resize(dock.size() + change);
  const bool is_across = change.width() != 0;
  const int step = is_across ? change.width() : change.height();
  const auto length_of = [&](const QDockWidget* one) {
    return is_across ? one->width() : height_with_tabs(window, *one);
  };
  // The longest dock in line with it makes up the difference. Qt would spread that over them all,
  // this one included.
  QDockWidget* giver = nullptr;
  for (QDockWidget* other : window.findChildren<QDockWidget*>()) {
    const bool is_in_line = other != &dock && other->isVisible() && !other->isFloating() &&
                            window.dockWidgetArea(other) == window.dockWidgetArea(&dock) &&
                            (is_across ? other->y() == dock.y() : other->x() == dock.x());
    if (is_in_line && (giver == nullptr || length_of(other) > length_of(giver))) giver = other;
  }
  QList<QDockWidget*> docks = {&dock};
  QList<int> lengths = {std::max(length_of(&dock) + step, 1)};
  if (giver != nullptr) {
    docks << giver;
    lengths << std::max(length_of(giver) - step, 1);
  }
  window.resizeDocks(docks, lengths, is_across ? Qt::Horizontal : Qt::Vertical);
}

void float_or_dock(const QMainWindow& window, QDockWidget& dock) {
  if (dock.isFloating()) return dock.setFloating(false);
  // Left in its place, it would look as it did before.
  const QPoint inwards = window.rect().center() - dock.geometry().center();
  const QPoint place = dock.mapToGlobal(QPoint());
  dock.setFloating(true);
  dock.move(place + QPoint(inwards.x() < 0 ? -kStep : kStep, inwards.y() < 0 ? -kStep : kStep));
}

/// What a mouse does by dragging a dock's title or its edges.
void add_arranging_commands(MainWindow& window, QMenu* menu) {
  const auto on_dock = [&](const char* text, const char* keys,
                           const std::function<void(QDockWidget&)>& change) {
    add_command(menu, text, keys, [&window, change] {
      QDockWidget* dock = dock_in_focus();
      if (dock == nullptr) return window.banner().complain("Go to a panel first, with F6.");
      QWidget* control = QApplication::focusWidget();
      change(*dock);
      control->activateWindow();
      control->setFocus();
    });
  };
  const auto resizing = [&](const char* text, const char* keys, QSize change) {
    on_dock(text, keys, [&window, change](QDockWidget& dock) { grow(window, dock, change); });
  };
  const auto moving = [&](const char* text, Qt::DockWidgetArea area) {
    on_dock(text, "", [&window, area](QDockWidget& dock) {
      dock.setFloating(false);
      window.addDockWidget(area, &dock);
    });
  };
  resizing("&Wider", "Alt+Shift+Right", {kStep, 0});
  resizing("&Narrower", "Alt+Shift+Left", {-kStep, 0});
  resizing("&Taller", "Alt+Shift+Up", {0, kStep});
  resizing("&Shorter", "Alt+Shift+Down", {0, -kStep});
  menu->addSeparator();
  moving("Move to the &left", Qt::LeftDockWidgetArea);
  moving("Move to the &right", Qt::RightDockWidgetArea);
  moving("Move to the &bottom", Qt::BottomDockWidgetArea);
  on_dock("&Float or dock", "Ctrl+Shift+P",
          [&window](QDockWidget& dock) { float_or_dock(window, dock); });
}

}  // namespace

void add_panel_commands(MainWindow& window, QMenu* menu) {
  add_command(menu, "&Next panel", "F6", [&] { focus_next_panel(window, true); });
  add_command(menu, "Pre&vious panel", "Shift+F6", [&] { focus_next_panel(window, false); });
  QMenu* places = menu->addMenu("Go to pan&el");
  add_arranging_commands(window, menu->addMenu("Arrange t&his panel"));
  QMenu* panels = menu->addMenu("&Panels");
  for (QDockWidget* dock : window.findChildren<QDockWidget*>()) {
    add_command(places, dock->windowTitle(), "", [dock] {
      focus_panel(*dock);
    })->setObjectName("Go to " + dock->windowTitle());
    panels->addAction(dock->toggleViewAction());
  }
  panels->addSeparator();
  add_command(panels, "&Reset layout", "", [&] { window.reset_layout(); });
}

}  // namespace warplight::desktop
