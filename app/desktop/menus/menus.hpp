#pragma once

namespace warplight::desktop {

class MainWindow;

/// Gives the window its menus and shortcuts. Each action's object name is its text without marks,
/// such as "Export result".
void build_menus(MainWindow& window, bool remembers);

}  // namespace warplight::desktop
