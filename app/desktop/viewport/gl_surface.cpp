#include "app/desktop/viewport/gl_surface.hpp"

#include <QGuiApplication>
#include <QOpenGLFramebufferObject>
#include <QPlatformSurfaceEvent>
#include <QVBoxLayout>
#include <QWidget>

namespace warplight::desktop {

GlSurface::GlSurface(QWidget& widget, Painter painter) : painter_(std::move(painter)) {
  setSurfaceType(OpenGLSurface);
  setFlags(flags() | Qt::WindowTransparentForInput | Qt::WindowDoesNotAcceptFocus);
  QWidget* container = QWidget::createWindowContainer(this, &widget);
  container->setAttribute(Qt::WA_TransparentForMouseEvents);
  container->setFocusPolicy(Qt::NoFocus);
  container->setAcceptDrops(false);
  (new QVBoxLayout(&widget))->addWidget(container);
  widget.layout()->setContentsMargins(0, 0, 0, 0);
}

void GlSurface::request_frame() {
  if (std::exchange(is_requested_, true)) return;
  QMetaObject::invokeMethod(
      this,
      [this] {
        if (is_requested_) present();
      },
      Qt::QueuedConnection);
}

bool GlSurface::make_current() {
  if (!context_) {
    context_ = std::make_unique<QOpenGLContext>();
    context_->create();
  }
  if (context_->isValid() && context_->makeCurrent(this)) return true;
  painter_.failed();
  return false;
}

void GlSurface::present() {
  is_requested_ = false;
  // On Wayland, Qt 6.4 does not expose a child that was shown before its parent was on the screen.
  if (!isExposed() && isVisible() && parent() != nullptr && parent()->isExposed() &&
      QGuiApplication::platformName() == "wayland" && !std::exchange(was_shown_again_, true)) {
    setVisible(false);
    setVisible(true);
  }
  if (!isExposed() || !make_current()) return;
  painter_.draw();
  context_->swapBuffers(this);
  painter_.swapped();
}

QImage GlSurface::grab(QSize pixels) {
  if (handle() == nullptr || !make_current()) return {};
  QOpenGLFramebufferObject target(pixels);
  target.bind();
  painter_.draw();
  target.release();
  return target.toImage().convertToFormat(QImage::Format_RGB32);
}

void GlSurface::release_context() {
  if (!context_) return;
  if (context_->makeCurrent(this)) painter_.release();
  context_.reset();
}

bool GlSurface::event(QEvent* event) {
  if (event->type() == QEvent::Expose) present();
  if (event->type() == QEvent::PlatformSurface &&
      static_cast<QPlatformSurfaceEvent*>(event)->surfaceEventType() ==
          QPlatformSurfaceEvent::SurfaceAboutToBeDestroyed) {
    release_context();
  }
  return QWindow::event(event);
}

}  // namespace warplight::desktop
