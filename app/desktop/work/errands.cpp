#include "app/desktop/work/errands.hpp"

#include "compute/core/error.hpp"

namespace warplight::desktop {

void Errands::finish() {
  cancel();
  pool_.waitForDone();
}

void Errands::cancel() { std::exchange(stop_, {}).request_stop(); }

void Errands::start(const std::string& title, Errand errand) {
  ++pending_;
  Q_EMIT progressed(title, -1);
  pool_.start([this, title, errand = std::move(errand), stop = stop_.get_token()] {
    const auto report = [&](double fraction) {
      QMetaObject::invokeMethod(this,
                                [this, title, fraction] { Q_EMIT progressed(title, fraction); });
    };
    std::function<void()> afterwards;
    try {
      afterwards = errand({stop, report});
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
