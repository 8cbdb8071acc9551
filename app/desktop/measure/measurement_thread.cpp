#include "app/desktop/measure/measurement_thread.hpp"

#include "compute/cuda/machine/devices.hpp"

namespace warplight::desktop {

void MeasurementThread::stop() {
  ++number_;
  is_running_ = false;
  worker_.cancel();
}

void MeasurementThread::start(const DeviceInfo* gpu, const Work& work,
                              const std::function<void(const std::string&)>& done) {
  stop();
  is_running_ = true;
  const Post post = [this, number = number_](const std::function<void()>& change) {
    QMetaObject::invokeMethod(this, [=, this] {
      if (number == number_) change();
    });
  };
  worker_.submit(
      [=, this](const std::stop_token& stop) {
        std::string problem;
        try {
          // The device goes afterwards, and with it all the memory that measuring took.
          work(gpu != nullptr ? cuda::open_gpu(gpu->ordinal).get() : nullptr, stop, post);
        } catch (const std::exception& error) {
          problem = error.what();
        }
        post([=, this] {
          is_running_ = false;
          done(problem);
        });
      },
      0);
}

}  // namespace warplight::desktop
