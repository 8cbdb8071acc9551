#include "app/desktop/work/evaluator.hpp"

#include <condition_variable>

#include "compute/core/error.hpp"

namespace warplight::desktop {
namespace {

constexpr double kGraceMs = 1000;
constexpr int kSettleMs = 200;
constexpr int kRepeatGapMs = 25;
constexpr int kMoveGapMs = 14;

/// About half a second's worth of runs, and none for steps that are slow anyway.
int repeats_for(const Frame& frame) {
  if (frame.failure || frame.report.steps.empty()) return 0;
  return static_cast<int>(std::min(500 / std::max(frame.report.steps_ms(), 1.0), 12.0));
}

/// Throws Cancelled if the drag goes on. Once the whole is queued on a GPU, nothing can stop it.
void await_pause(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kPause(30);
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, kPause, [] { return false; });
  if (stop.stop_requested()) throw Cancelled();
}

}  // namespace

Evaluator::Evaluator(Device* gpu, session::FileCache& files) : maker_(gpu, files) {
  progress_timer_.setInterval(150);
  connect(&progress_timer_, &QTimer::timeout, this, [this] {
    worker_.stop_if_overtaken(kGraceMs);
    Q_EMIT progressed(progress_);
  });
  repeat_timer_.setSingleShot(true);
  connect(&repeat_timer_, &QTimer::timeout, this, [this] {
    is_moving_ ? move_on() : owes_thumbnails_ ? make_thumbnails() : time_again();
  });
}

std::uint64_t Evaluator::submit(Order order) {
  repeat_timer_.stop();
  repeats_left_ = 0;
  is_moving_ = owes_thumbnails_ = false;
  if (!progress_timer_.isActive()) progress_timer_.start();
  const auto task = [this, number = ++submitted_,
                     order = std::move(order)](const std::stop_token& stop) {
    Stopwatch since_plot;
    std::vector<Series> all;
    const auto plot = [&](const Series& series) {
      auto known = std::ranges::find(all, series.name, &Series::name);
      if (series.values.size() == 1) {
        // A step's series start together, so any that is longer is an earlier step's.
        std::erase_if(all, [&](const Series& old) {
          return old.values.size() > 1 || old.name == series.name;
        });
        all.push_back(series);
      } else if (known != all.end()) {
        known->values.push_back(series.values.back());
      }
      if (since_plot.elapsed_ms() < 50) return;
      since_plot = {};
      QMetaObject::invokeMethod(this, [this, all] { Q_EMIT plotted(all); });
    };
    progress_ = -1;
    const std::optional<render::Preview> preview = maker_.preview(order);
    is_previewing_ = preview.has_value();
    if (preview) {
      QMetaObject::invokeMethod(this, [this, preview] {
        if (is_busy()) Q_EMIT previewed(*preview);
      });
      await_pause(stop);
    }
    auto frame = std::make_shared<Frame>(
        maker_.make(order, {stop, [this](double done) { progress_ = done; }, plot}));
    frame->number = number;
    QMetaObject::invokeMethod(this, [this, frame] { deliver(frame); });
  };
  worker_.submit(task, std::exchange(is_timing_, false) || is_previewing_ ? 0 : kGraceMs);
  return submitted_;
}

void Evaluator::cancel() {
  if (!is_busy()) return;
  is_moving_ = false;
  worker_.cancel();
  delivered_ = submitted_;
  progress_timer_.stop();
  Q_EMIT cancelled();
}

void Evaluator::deliver(const FramePointer& frame) {
  frame_ = frame;
  delivered_ = std::max(delivered_, frame->number);
  progress_timer_.stop();
  if (is_busy()) {
    progress_timer_.start();
  } else {
    repeats_left_ = repeats_for(*frame);
    is_moving_ = frame->is_moving;
    owes_thumbnails_ = true;
    repeat_timer_.start(is_moving_ ? kMoveGapMs : kSettleMs);
  }
  Q_EMIT frame_ready();
}

void Evaluator::set_continuous(bool continuous) {
  continuous_ = continuous;
  if (!is_active()) repeat_timer_.start(0);
}

void Evaluator::move_on() {
  is_timing_ = true;
  worker_.submit(
      [this, number = submitted_, last = frame_](const std::stop_token& stop) {
        auto frame = std::make_shared<Frame>(*last);
        try {
          *frame = maker_.move_on(*last, {.stop = stop});
        } catch (const std::exception&) {
          frame->is_moving =
              false;  // It stays as it is, and the next order reports a fault that lasts.
        }
        QMetaObject::invokeMethod(this, [this, number, frame] {
          if (number != submitted_) return;
          frame_ = frame;
          is_moving_ = frame->is_moving;
          repeat_timer_.start(kMoveGapMs);
          Q_EMIT moved();
        });
      },
      kGraceMs);
}

void Evaluator::make_thumbnails() {
  is_timing_ = true;
  worker_.submit(
      [this, number = submitted_](const std::stop_token&) {
        Thumbnails thumbnails;
        try {
          thumbnails = maker_.thumbnails();
        } catch (const std::exception&) {
          // The list does without, and the next order reports a fault that lasts.
        }
        QMetaObject::invokeMethod(this, [this, number, thumbnails] {
          if (number != submitted_) return;
          owes_thumbnails_ = false;
          Q_EMIT thumbnails_ready(thumbnails);
          time_again();
        });
      },
      kGraceMs);
}

void Evaluator::time_again() {
  if (is_busy() || (repeats_left_ == 0 && !continuous_)) return;
  is_timing_ = true;
  worker_.submit(
      [this, number = submitted_](const std::stop_token& stop) {
        std::vector<StepReport> steps;
        try {
          steps = maker_.time_again({.stop = stop});
        } catch (const std::exception&) {
          // The frame is already on show, and the next order reports a fault that lasts.
        }
        QMetaObject::invokeMethod(this, [this, number, steps] {
          if (number != submitted_) return;
          repeats_left_ = steps.empty() ? 0 : std::max(repeats_left_ - 1, 0);
          if (!steps.empty()) repeat_timer_.start(kRepeatGapMs);
          Q_EMIT timed_again(steps);
        });
      },
      kGraceMs);
}

}  // namespace warplight::desktop
