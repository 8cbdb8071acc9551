#pragma once

#include <deque>

#include "compute/io/video/decoders.hpp"

namespace warplight::io {

/// A place in a video: a running decoder, and the last few frames that it gave. One thread uses it
/// at a time.
class Cursor {
 public:
  Cursor(std::shared_ptr<const VideoFile> video, std::shared_ptr<FrameCounts> counts);

  /// So many frames stay, for threads that ask a little out of turn and for steps backwards.
  int frames_kept() const { return frames_kept_; }

  /// On the GPU of `device` if that decodes it, and otherwise on the host.
  ConstStorage frame(int time, Device* device, const Monitor& monitor);

 private:
  /// Each is tried where the one before it has failed. So only ffmpeg ever calls a file damaged,
  /// and only once it has read it from the start.
  enum class Way : std::uint8_t { gpu, ffmpeg, ffmpeg_from_start };

  int next_time() const { return first_ + static_cast<int>(frames_.size()); }
  Storage read_next(Device* device, const Monitor& monitor);

  std::shared_ptr<const VideoFile> video_;
  std::shared_ptr<FrameCounts> counts_;
  int frames_kept_;
  std::unique_ptr<Device> copier_;  // For those who want the GPU's frames on the host.
  std::unique_ptr<FrameReader> reader_;
  Way way_ = Way::gpu;
  std::deque<ConstStorage> frames_;
  int first_ = 0;
};

/// Whether decoding on from `next` reaches a frame about as soon as starting afresh would.
bool is_on_the_way(const VideoFile& video, int next, int wanted);

}  // namespace warplight::io
