#pragma once

#include <QMenu>

namespace warplight::desktop {

/// A menu entry, whose object name is its text without the marks. `keys` are between semicolons.
template <class Slot>
QAction* add_command(QMenu* menu, const QString& text, const char* keys, Slot slot) {
  QAction* action = menu->addAction(text);
  action->setObjectName(QString(text).remove('&').remove("…"));
  action->setShortcuts(QKeySequence::listFromString(keys));
  QObject::connect(action, &QAction::triggered, menu, slot);
  return action;
}

class MainWindow;

void add_panel_commands(MainWindow& window, QMenu* menu);
void build_reading_menu(MainWindow& window, QMenu* menu);
void build_writing_menu(MainWindow& window, QMenu* menu);
void build_device_menu(MainWindow& window, QMenu* menu);
void build_draw_menu(MainWindow& window, QMenu* menu);
void build_measure_menu(MainWindow& window, QMenu* menu);
void build_demo_menu(MainWindow& window, QMenu* menu);

/// Gives the window its menus and shortcuts. Each action's object name is its text without marks,
/// such as "Export result".
void build_menus(MainWindow& window, bool remembers);

}  // namespace warplight::desktop
