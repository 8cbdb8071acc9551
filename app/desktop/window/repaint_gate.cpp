#include "app/desktop/window/repaint_gate.hpp"

#include <QCoreApplication>

namespace warplight::desktop {

RepaintGate::RepaintGate(QWidget& window) : window_(window) {
  constexpr int kPatienceMs = 8;
  patience_.setInterval(kPatienceMs);
  patience_.setTimerType(Qt::PreciseTimer);
  connect(&patience_, &QTimer::timeout, this, &RepaintGate::release);
  window.installEventFilter(this);
}

void RepaintGate::hold() {
  if (!patience_.isActive() && !is_owed_) patience_.start();
}

void RepaintGate::release() {
  patience_.stop();
  // Qt asks only once for each repaint, so a request that was swallowed must be made again.
  if (is_owed_) {
    QCoreApplication::postEvent(&window_, new QEvent(QEvent::UpdateRequest), Qt::LowEventPriority);
  }
}

bool RepaintGate::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::UpdateRequest) return false;
  is_owed_ = patience_.isActive();
  return is_owed_;
}

}  // namespace warplight::desktop
