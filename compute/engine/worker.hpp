#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "compute/core/timing/report.hpp"

namespace warplight::engine {

/// A thread that runs the newest task it was given, and drops those that were overtaken.
class Worker {
 public:
  /// A task reports its own failures. It may throw Cancelled once its token is stopped.
  using Task = std::function<void(const std::stop_token&)>;

  enum class Priority : std::uint8_t { normal, low };

  explicit Worker(Priority priority = Priority::normal);
  ~Worker();

  /// Replaces the waiting task. The running one is stopped only if it began more than `grace_ms`
  /// ago, so that during a drag quick results still reach the screen and slow ones give way.
  void submit(Task task, double grace_ms);

  /// Applies the same rule again, for a task that was still within its grace at the last submit.
  void stop_if_overtaken(double grace_ms);

  /// Stops the running task and drops the waiting one.
  void cancel();

  void wait_until_idle();

 private:
  void serve(const std::stop_token& closing);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  Task waiting_;
  bool running_ = false;
  std::stop_source stop_running_;
  Stopwatch running_for_;
  std::jthread thread_;
};

}  // namespace warplight::engine
