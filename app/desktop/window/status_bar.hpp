#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QStatusBar>
#include <QToolButton>

#include "app/desktop/viewport/viewport.hpp"
#include "app/session/device_choice.hpp"

namespace warplight::desktop {

/// The device, how pixels reach the screen, memory in use, progress, the value under the pointer
/// and the zoom.
class StatusBar : public QStatusBar {
  Q_OBJECT

 public:
  StatusBar(const session::OpenDevice& device, const std::string& no_gpu);

  void describe_display(const render::DisplayStatus& status);
  void describe_view(const Viewport& viewport);

  /// An empty title hides the progress. A negative fraction means that it is unknown.
  void show_progress(const std::string& title, double fraction);

 Q_SIGNALS:
  void cancel_requested();

 private:
  const session::OpenDevice& device_;
  std::string no_gpu_;
  QLabel* machine_;
  QLabel* activity_;
  QProgressBar* progress_ = new QProgressBar;
  QToolButton* cancel_ = new QToolButton;
  QLabel* view_;
};

}  // namespace warplight::desktop
