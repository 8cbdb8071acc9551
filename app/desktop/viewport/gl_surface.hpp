#pragma once

#include <QImage>
#include <QOpenGLContext>
#include <QWindow>
#include <functional>

namespace warplight::desktop {

/// A native OpenGL window that lies over a widget, and lets all input through to it.
///
/// A QOpenGLWidget would send the whole main window through OpenGL at every repaint, so each
/// picture would wait for the docks to be painted and uploaded. This swaps by itself.
class GlSurface : public QWindow {
 public:
  /// The first two are called with the context current.
  struct Painter {
    std::function<void()> draw;
    std::function<void()> release;  ///< The context is about to go.
    std::function<void()> swapped;
    std::function<void()> failed;  ///< There is no context to be had.
  };

  /// Fills `widget`, which owns it.
  GlSurface(QWidget& widget, Painter painter);

  /// Draws ahead of any repaint of widgets, and once for any number of requests.
  void request_frame();

  /// Draws off screen.
  QImage grab(QSize pixels);

  void release_context();

  /// Draws one now.
  void present();

 protected:
  bool event(QEvent* event) override;

 private:
  bool make_current();

  Painter painter_;
  std::unique_ptr<QOpenGLContext> context_;
  bool is_requested_ = false;
  bool was_shown_again_ = false;
};

}  // namespace warplight::desktop
