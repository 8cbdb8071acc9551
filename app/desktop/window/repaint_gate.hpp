#pragma once

#include <QTimer>
#include <QWidget>

namespace warplight::desktop {

/// Holds back a window's repaint while a result is on its way, but no longer than half a frame.
///
/// Any repaint of a window with OpenGL in it ends in a buffer swap. Without this, each move of a
/// slider would cost two, and the picture would wait behind the one for the slider.
class RepaintGate : public QObject {
 public:
  explicit RepaintGate(QWidget& window);

  void hold();
  void release();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QWidget& window_;
  QTimer patience_;
  bool is_owed_ = false;
};

}  // namespace warplight::desktop
