#include "app/desktop/work/playback.hpp"

namespace warplight::desktop {

Playback::Playback(const Clip& clip, int frame) : start_s_(clip.seconds_before(frame)) {}

void Playback::set_clock(double seconds) {
  watch_ = {};
  start_s_ = seconds;
}

int Playback::wait_ms(const Clip& clip, int shown) const {
  if (clip.is_endless) return 0;
  return static_cast<int>(
      std::clamp(std::ceil(1000 * (clip.seconds_before(shown + 1) - now_s())), 0.0, 1e6));
}

int Playback::frame_after(const Clip& clip, int shown) {
  if (shown + 1 >= clip.first + clip.frames) {
    set_clock(clip.seconds_before(clip.first));
    return clip.first;
  }
  if (clip.is_endless) {
    // What a camera took during a pause was not dropped.
    const std::int64_t before = std::exchange(camera_dropped_, clip.counts->dropped);
    if (advances_ == 2) dropped_ += camera_dropped_ - before;
    advances_ = std::min(advances_ + 1, 2);
    return shown + 1;
  }
  // Skipped frames are still decoded. If that is what is slow, ever longer skips would never catch
  // up.
  constexpr double kLongestSkipS = 0.5;
  if (const double latest = clip.seconds_before(shown + 1) + kLongestSkipS; now_s() > latest)
    set_clock(latest);
  const int due = std::max(clip.frame_at(now_s()), shown + 1);
  dropped_ += due - shown - 1;
  return due;
}

}  // namespace warplight::desktop
