#pragma once

#include <QMainWindow>

namespace warplight::desktop {

/// Lists the shortcuts of the window's menus, and what the mouse does.
void show_shortcuts(QMainWindow& window);
void show_about(QMainWindow& window);

}  // namespace warplight::desktop
