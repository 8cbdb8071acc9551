#include "compute/io/video/camera.hpp"

#include <condition_variable>
#include <thread>

#include "compute/core/limits.hpp"
#include "compute/core/memory/host_memory.hpp"
#include "compute/core/timing/report.hpp"
#include "compute/io/input.hpp"
#include "compute/io/video/frame_source.hpp"
#include "compute/io/video/v4l2.hpp"

namespace warplight::io {
namespace {

/// Empties a camera's queue on a thread of its own, so that the frame that waits is the newest. It
/// lets go of the camera, whose light then goes out, once nobody has asked for a while.
class Capture {
 public:
  Capture(CaptureDevice device, std::shared_ptr<FrameCounts> counts)
      : counts_(std::move(counts)),
        thread_([this](const std::stop_token& stop, CaptureDevice own) { run(stop, own); },
                std::move(device)) {}

  /// Nothing if it has let go of the camera.
  std::optional<std::string> take_newest(const Monitor& monitor) {
    constexpr double kPatienceMs = 5000;
    const Stopwatch waiting;
    std::unique_lock lock(mutex_);
    while (!has_ended_ && !newest_) {
      since_asked_ = {};
      if (monitor.stop.stop_requested()) throw Cancelled();
      if (waiting.elapsed_ms() > kPatienceMs) throw Error("the camera sends no pictures");
      changed_.wait_for(lock, std::chrono::milliseconds(50));
    }
    if (failure_) std::rethrow_exception(failure_);
    if (has_ended_) return std::nullopt;
    since_asked_ = {};
    if (std::exchange(has_given_, true)) counts_->dropped += overtaken_;
    overtaken_ = 0;
    return std::exchange(newest_, std::nullopt);
  }

 private:
  void run(const std::stop_token& stop, CaptureDevice& device) {
    constexpr double kIdleMs = 5000;
    std::unique_lock lock(mutex_);
    try {
      while (!stop.stop_requested() && since_asked_.elapsed_ms() < kIdleMs) {
        lock.unlock();
        std::optional<std::string> bytes = device.capture();
        lock.lock();
        if (!bytes) continue;
        if (std::exchange(newest_, std::move(bytes))) ++overtaken_;
        changed_.notify_all();
      }
    } catch (...) {
      if (!lock) lock.lock();
      failure_ = std::current_exception();
    }
    has_ended_ = true;
  }

  std::shared_ptr<FrameCounts> counts_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<std::string> newest_;
  int overtaken_ = 0;
  Stopwatch since_asked_;
  bool has_given_ = false;
  bool has_ended_ = false;
  std::exception_ptr failure_;
  std::jthread thread_;
};

Shape frame_shape_of(const v4l2_pix_format& format) {
  return Shape::image(DType::u8, format.width, format.height, 3);
}

/// Numbers a camera's frames as they are asked for, and keeps the last few. Only one program at a
/// time can have a camera, so all its readers share one of these.
class Camera {
 public:
  explicit Camera(int number) : number_(number) {
    CaptureDevice device(number);
    format_ = device.format();
    frame_ = frame_shape_of(format_);
    clip_ = {
        .frames = static_cast<int>(limits::kMaxSide / frame_.rows),
        .tick = device.frame_time(),
        .is_endless = true,
        .frames_kept = static_cast<int>(std::clamp(slab_bytes(256e6) / frame_.bytes(), 8.0, 64.0))};
    capture_.emplace(std::move(device), clip_.counts);
  }

  const Clip& clip() const { return clip_; }
  Shape shape() const { return frame_.stacked(clip_.frames, 1); }
  std::int64_t next() const { return next_; }

  ConstStorage frame(std::int64_t number, const Monitor& monitor) {
    const std::scoped_lock lock(mutex_);
    return naming(fmt::format("camera:{}", number_), nullptr, [&] {
      if (number < next_ - clip_.frames_kept)
        throw Error("its frames come only once, and these steps read them twice; record it first");
      // Threads that ask a little out of turn still get their frames in order.
      constexpr int kOutOfTurn = 2;
      for (std::int64_t taken = std::max(next(), number - kOutOfTurn); taken <= number; ++taken) {
        frames_.emplace(taken, take_newest(monitor));
        next_ = taken + 1;
      }
      while (std::ssize(frames_) > clip_.frames_kept) frames_.erase(frames_.begin());
      return frames_.lower_bound(number)->second;
    });
  }

 private:
  Storage take_newest(const Monitor& monitor) {
    // Cameras send a damaged frame now and then, most of all as they start.
    constexpr int kMostDamaged = 10;
    for (int damaged = 0;;) {
      const std::string bytes = next_bytes(monitor);
      try {
        return rgb_of_capture(bytes, format_);
      } catch (const Error&) {
        if (++damaged == kMostDamaged) throw;
        ++clip_.counts->dropped;
      }
    }
  }

  /// After a failure or a rest it opens the camera again.
  std::string next_bytes(const Monitor& monitor) {
    for (;; capture_.reset()) {
      if (!capture_) {
        CaptureDevice device(number_, /*was_there=*/true);
        if (frame_shape_of(device.format()) != frame_)
          throw Error("it is now another camera; open it again");
        format_ = device.format();
        capture_.emplace(std::move(device), clip_.counts);
      }
      try {
        if (std::optional<std::string> bytes = capture_->take_newest(monitor)) return *bytes;
      } catch (const Error&) {
        if (!monitor.stop.stop_requested()) capture_.reset();
        throw;
      }
    }
  }

  int number_;
  Shape frame_;
  Clip clip_;
  std::mutex mutex_;
  v4l2_pix_format format_{};
  std::optional<Capture> capture_;
  std::map<std::int64_t, ConstStorage> frames_;
  std::atomic<std::int64_t> next_ = 0;
};

/// A camera's frames from the moment at which it was read. After hours their numbers start again.
class CameraSource final : public FrameSource {
 public:
  explicit CameraSource(std::shared_ptr<Camera> camera)
      : FrameSource(camera->shape()), camera_(std::move(camera)), first_(camera_->next()) {}

  int next_frame() const { return static_cast<int>((camera_->next() - first_) % shape().times); }

 private:
  ConstStorage frame(int time, Device* /*device*/, const Monitor& monitor) const override {
    const std::int64_t rounds =
        std::llround(static_cast<double>(camera_->next() - first_ - time) / shape().times);
    return camera_->frame(first_ + std::max<std::int64_t>(rounds, 0) * shape().times + time,
                          monitor);
  }

  std::shared_ptr<Camera> camera_;
  std::int64_t first_;
};

std::shared_ptr<Camera> camera_numbered(int number) {
  static std::mutex mutex;
  static std::map<int, std::weak_ptr<Camera>> open;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<Camera> camera = open[number].lock();
  if (!camera) open[number] = camera = std::make_shared<Camera>(number);
  return camera;
}

}  // namespace

Loaded read_camera(int number) {
  return naming(fmt::format("camera:{}", number), nullptr, [&] {
    const std::shared_ptr<Camera> camera = camera_numbered(number);
    const auto source = std::make_shared<const CameraSource>(camera);
    Clip clip = camera->clip();
    clip.next_frame = [source] { return source->next_frame(); };
    return Loaded{clip_value(source, std::move(clip)), "camera"};
  });
}

}  // namespace warplight::io
