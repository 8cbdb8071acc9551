#pragma once

#include "compute/core/facts/clip.hpp"
#include "compute/core/timing/report.hpp"

namespace warplight::desktop {

/// The clock by which a clip plays. Work that is too slow for it drops frames, and does not slow
/// the clip down. A camera is its own clock.
class Playback {
 public:
  /// From now, with `frame` on show.
  Playback(const Clip& clip, int frame);

  /// Until the frame after `shown` is due.
  int wait_ms(const Clip& clip, int shown) const;
  /// The frame that is due now. After the last comes the first.
  int frame_after(const Clip& clip, int shown);

  std::int64_t dropped() const { return dropped_; }

 private:
  double now_s() const { return start_s_ + watch_.elapsed_ms() / 1000; }
  void set_clock(double seconds);

  Stopwatch watch_;
  double start_s_;
  std::int64_t dropped_ = 0;
  int advances_ = 0;
  std::int64_t camera_dropped_ = 0;  // In all, at the last advance.
};

}  // namespace warplight::desktop
