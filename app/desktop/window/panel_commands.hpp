#pragma once

#include <QMenu>

namespace warplight::desktop {

class MainWindow;

/// Adds the commands that go to, show, move and resize the docks.
void add_panel_commands(MainWindow& window, QMenu* menu);

}  // namespace warplight::desktop
