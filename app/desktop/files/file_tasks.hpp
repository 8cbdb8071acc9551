#pragma once

#include <QObject>
#include <QThreadPool>

#include "compute/core/operation/call.hpp"

namespace warplight::desktop {

/// Slow one-off jobs, such as opening and exporting, done in order off the UI thread. None is
/// dropped, and destruction waits for those that have been started.
class FileTasks : public QObject {
  Q_OBJECT

 public:
  /// Does the slow part, and returns what to do afterwards on the UI thread.
  using Task = std::function<std::function<void()>(const Monitor&)>;

  FileTasks() { pool_.setMaxThreadCount(1); }
  ~FileTasks() override { finish(); }

  void start(const std::string& title, Task task);

  /// Stops those that watch their monitor: reading does, and writing does not.
  void cancel();
  /// Cancels, and waits for the rest.
  void finish();
  bool is_busy() const { return pending_ > 0; }

 Q_SIGNALS:
  void progressed(const std::string& title, double fraction);
  void finished();
  void failed(const std::string& message);

 private:
  QThreadPool pool_;
  std::stop_source stop_;
  int pending_ = 0;
};

}  // namespace warplight::desktop
