#include "app/desktop/files/file_tasks.hpp"

#include "compute/core/error.hpp"

namespace warplight::desktop {

void FileTasks::finish() {
  cancel();
  pool_.waitForDone();
}

void FileTasks::cancel() { std::exchange(stop_, {}).request_stop(); }

void FileTasks::start(const std::string& title, Task task) {
  ++pending_;
  Q_EMIT progressed(title, -1);
  pool_.start([this, title, task = std::move(task), stop = stop_.get_token()] {
    const auto report = [&](double fraction) {
      QMetaObject::invokeMethod(this,
                                [this, title, fraction] { Q_EMIT progressed(title, fraction); });
    };
    std::function<void()> afterwards;
    try {
      afterwards = task({stop, report});
    } catch (const Cancelled&) {
      afterwards = nullptr;
    } catch (const std::exception& error) {
      afterwards = [this, message = std::string(error.what())] { Q_EMIT failed(message); };
    }
    QMetaObject::invokeMethod(this, [this, afterwards] {
      if (--pending_ == 0) Q_EMIT finished();
      if (afterwards) afterwards();
    });
  });
}

}  // namespace warplight::desktop
