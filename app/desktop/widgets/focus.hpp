#pragma once

#include <QDockWidget>
#include <QMainWindow>

// Moves the keyboard's focus in the order in which the window is laid out. Qt's own order is that
// in which widgets were made, and leads into docks that lie behind others.
namespace warplight::desktop {

/// Returns whether there is a control to go to.
bool focus_next_control(QMainWindow& window, bool forward);

/// Goes to the tool bar, the picture or a dock in view, floating ones included.
void focus_next_panel(QMainWindow& window, bool forward);

/// Opens a dock, puts it on top, and goes to its first control.
void focus_panel(QDockWidget& dock);

/// Shows a dock of the bottom row on top of the others, and gives it room.
inline void bring_up_roomy(QMainWindow& window, QDockWidget& dock) {
  dock.show();
  dock.raise();
  const int roomy = window.height() * 9 / 20;
  if (dock.height() < roomy) window.resizeDocks({&dock}, {roomy}, Qt::Vertical);
}

}  // namespace warplight::desktop
