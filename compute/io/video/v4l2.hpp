#pragma once

#include <linux/videodev2.h>

#include "compute/core/facts/clip.hpp"
#include "compute/core/handles.hpp"
#include "compute/core/value/value.hpp"

namespace warplight::io {

/// A camera that is streaming, through Video4Linux.
class CaptureDevice {
 public:
  /// Throws Error if there is none of that number, or it cannot be used.
  /// A missing camera that `was_there` is said to be unplugged.
  explicit CaptureDevice(int number, bool was_there = false);

  const v4l2_pix_format& format() const { return format_; }
  Fraction frame_time() const { return frame_time_; }

  /// The bytes of the next good frame, if one comes within a moment. Throws Error if the camera has
  /// gone.
  std::optional<std::string> capture();

 private:
  void control(unsigned long request, void* argument) const;
  void choose_format();
  void start();

  Descriptor device_;
  v4l2_pix_format format_{};
  Fraction frame_time_{1, 30};
  std::vector<std::shared_ptr<const char>> buffers_;
};

/// The names of the devices that give pictures, by their numbers.
std::map<int, std::string> list_cameras();

/// What `capture` gave, as RGB. Throws Error if it is damaged.
Storage rgb_of_capture(std::string_view bytes, const v4l2_pix_format& format);

}  // namespace warplight::io
