#pragma once

#include <QObject>

#include "compute/core/device.hpp"
#include "compute/engine/worker.hpp"

namespace warplight::desktop {

/// Takes one slow measurement at a time, on a thread and a stream of its own.
class MeasurementThread : public QObject {
 public:
  /// Has something done on the UI thread, unless the measurement has been replaced by then.
  using Post = std::function<void(const std::function<void()>&)>;
  using Work = std::function<void(Device*, const std::stop_token&, const Post&)>;

  /// Replaces the measurement under way. `gpu` is null for the CPU. `done` is told why it failed,
  /// or nothing if it did not.
  void start(const DeviceInfo* gpu, const Work& work,
             const std::function<void(const std::string&)>& done);
  void stop();
  bool is_running() const { return is_running_; }

 private:
  std::uint64_t number_ = 0;
  bool is_running_ = false;
  engine::Worker worker_;
};

}  // namespace warplight::desktop
