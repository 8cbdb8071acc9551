#pragma once

#include <QObject>
#include <QTimer>

#include "app/desktop/work/frame_maker.hpp"
#include "compute/engine/worker.hpp"

namespace warplight::desktop {

/// Carries out the newest order on a worker thread, and hands frames back on this one. Once the
/// orders pause, it finishes laying out a graph, times the steps a few more times for a steady
/// median, and then rests.
class Evaluator : public QObject {
  Q_OBJECT

 public:
  Evaluator(Device* gpu, session::FileCache& files);

  /// Returns the number that its frame will have.
  std::uint64_t submit(Order order);
  void cancel();

  /// Whether a frame is still to come.
  bool is_busy() const { return delivered_ != submitted_; }
  /// Whether any work, timing included, is under way or planned.
  bool is_active() const {
    return is_busy() || is_moving_ || repeats_left_ > 0 || owes_thumbnails_;
  }
  bool owes_thumbnails() const { return owes_thumbnails_; }
  /// Whether the frame's graph is still being laid out.
  bool is_moving() const { return is_moving_; }
  const FramePointer& frame() const { return frame_; }

  /// Goes on timing until told otherwise.
  void set_continuous(bool continuous);

 Q_SIGNALS:
  void frame_ready();
  /// It stands in for the picture until the next frame.
  void previewed(const render::Preview& preview);
  void thumbnails_ready(const Thumbnails& thumbnails);
  void timed_again(const std::vector<StepReport>& steps);
  /// Only the frame's main picture has changed.
  void moved();
  void plotted(const std::vector<Series>& series);
  /// While an order takes long. The fraction is negative if it is unknown.
  void progressed(double fraction);
  void cancelled();

 private:
  void deliver(const FramePointer& frame);
  void move_on();
  void make_thumbnails();
  void time_again();

  FrameMaker maker_;
  FramePointer frame_ = std::make_shared<Frame>();
  std::uint64_t submitted_ = 0;
  std::uint64_t delivered_ = 0;
  int repeats_left_ = 0;
  bool continuous_ = false;
  bool is_timing_ = false;
  bool is_moving_ = false;
  bool owes_thumbnails_ = false;
  std::atomic<bool> is_previewing_ = false;
  std::atomic<double> progress_ = -1;
  QTimer progress_timer_;
  QTimer repeat_timer_;
  engine::Worker worker_;  // Last, so that it stops before the rest goes.
};

}  // namespace warplight::desktop
