#include "compute/engine/worker.hpp"

#include <utility>

#include <sys/resource.h>
#include <unistd.h>

#include "compute/core/error.hpp"

namespace warplight::engine {

Worker::Worker(Priority priority)
    : thread_([this, priority](const std::stop_token& closing) {
        // On Linux this affects one thread, and the threads that it starts inherit it.
        constexpr int kNiceness = 10;
        if (priority == Priority::low) setpriority(PRIO_PROCESS, gettid(), kNiceness);
        serve(closing);
      }) {}

Worker::~Worker() { cancel(); }

void Worker::submit(Task task, double grace_ms) {
  const std::scoped_lock lock(mutex_);
  waiting_ = std::move(task);
  if (running_ && running_for_.elapsed_ms() >= grace_ms) stop_running_.request_stop();
  changed_.notify_all();
}

void Worker::cancel() { submit(nullptr, 0); }

void Worker::stop_if_overtaken(double grace_ms) {
  const std::scoped_lock lock(mutex_);
  if (waiting_ && running_ && running_for_.elapsed_ms() >= grace_ms) stop_running_.request_stop();
}

void Worker::wait_until_idle() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !running_ && !waiting_; });
}

void Worker::serve(const std::stop_token& closing) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, closing, [&] { return waiting_ != nullptr; })) {
    Task task = std::exchange(waiting_, nullptr);
    stop_running_ = {};
    const std::stop_token stop = stop_running_.get_token();
    running_ = true;
    running_for_ = {};
    lock.unlock();
    try {
      task(stop);
    } catch (const Cancelled&) {
      // The newer task takes over.
    }
    task = nullptr;
    lock.lock();
    running_ = false;
    changed_.notify_all();
  }
}

}  // namespace warplight::engine
