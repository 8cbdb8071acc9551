#include "compute/io/video/cursor.hpp"

#include "compute/core/device.hpp"
#include "compute/core/memory/host_memory.hpp"

namespace warplight::io {

Cursor::Cursor(std::shared_ptr<const VideoFile> video, std::shared_ptr<FrameCounts> counts)
    : video_(std::move(video)),
      counts_(std::move(counts)),
      frames_kept_(static_cast<int>(
          std::clamp(slab_bytes(256e6) / 4 / video_->frame_shape().bytes(), 4.0, 16.0))) {}

Storage Cursor::read_next(Device* device, const Monitor& monitor) {
  const int time = next_time();
  while (true) {
    try {
      if (!reader_ && way_ == Way::gpu) {
        if (device != nullptr) reader_ = read_with_gpu(video_, time, *device);
        if (reader_ && !copier_) copier_ = device->another_stream();
        if (!reader_) way_ = Way::ffmpeg;
      }
      if (!reader_) {
        if (video_->key_before(time) == 0) way_ = Way::ffmpeg_from_start;
        reader_ = read_with_ffmpeg(video_, time, way_ == Way::ffmpeg, *counts_);
      }
      Storage frame = reader_->next(monitor);
      if (way_ == Way::gpu) ++counts_->by_gpu;
      return frame;
    } catch (const Error& error) {
      reader_.reset();
      if (monitor.stop.stop_requested()) throw Cancelled();
      if (dynamic_cast<const OutOfHostMemory*>(&error) != nullptr) throw;
      if (way_ == Way::ffmpeg_from_start) {
        throw Error(
            "the video is damaged after {} of {} frames, at {:.2f} s ({}); get a fresh copy of it",
            time, video_->stamps.size(),
            static_cast<double>(video_->stamps[time] - video_->stamps[0]) *
                video_->time_base.value(),
            error.what());
      }
      way_ = way_ == Way::gpu ? Way::ffmpeg : Way::ffmpeg_from_start;
    }
  }
}

ConstStorage Cursor::frame(int time, Device* device, const Monitor& monitor) {
  if (time < first_ || !is_on_the_way(*video_, next_time(), time) ||
      (frames_.empty() && !reader_)) {
    reader_.reset();
    frames_.clear();
    way_ = Way::gpu;
    first_ = std::max(video_->key_before(time), time - frames_kept_ + 1);
  }
  while (next_time() <= time) {
    frames_.emplace_back(read_next(device, monitor));
    if (std::ssize(frames_) > frames_kept_) frames_.pop_front(), ++first_;
  }
  const ConstStorage& found = frames_[time - first_];
  if (found.location() == Location::host ||
      (device != nullptr && found.location() == device->location()))
    return found;
  ConstStorage copy(copier_->transfer(found));
  copier_->take_transfers();
  return copy;
}

bool is_on_the_way(const VideoFile& video, int next, int wanted) {
  constexpr int kWorthAStart = 24;
  return wanted < next + kWorthAStart || video.key_before(wanted) <= next;
}

}  // namespace warplight::io
