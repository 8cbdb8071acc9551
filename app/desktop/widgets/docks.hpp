#pragma once

#include <QDockWidget>
#include <QMainWindow>

namespace warplight::desktop {

/// Shows a dock of the bottom row on top of the others, and gives it room.
inline void bring_up_roomy(QMainWindow& window, QDockWidget& dock) {
  dock.show();
  dock.raise();
  const int roomy = window.height() * 9 / 20;
  if (dock.height() < roomy) window.resizeDocks({&dock}, {roomy}, Qt::Vertical);
}

}  // namespace warplight::desktop
