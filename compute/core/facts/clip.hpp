#pragma once

#include <atomic>

#include "compute/core/facts/facts.hpp"
#include "compute/core/value/tile.hpp"

namespace warplight {

struct Fraction {
  std::int64_t numerator = 1;
  std::int64_t denominator = 1;

  double value() const { return static_cast<double>(numerator) / static_cast<double>(denominator); }
};

namespace io {
struct VideoFile;
}

/// How a clip's frames have come so far. Any thread may count.
struct FrameCounts {
  std::atomic<std::int64_t> by_gpu = 0;   ///< Decoded by NVDEC.
  std::atomic<std::int64_t> resized = 0;  ///< Stored at another size than the first.
  std::atomic<std::int64_t> dropped = 0;  ///< Of a camera, overtaken before anyone took them.
};

/// Marks a T axis as that of a video or a camera, which is worked on a frame at a time and never
/// read whole. A frame that is taken from it keeps the mark.
struct Clip {
  int first = 0;  ///< The number that its first frame has in the source.
  int frames = 1;
  Fraction tick;  ///< In seconds.
  /// In ticks, for each frame of the source and for its end. Null if each frame lasts one tick.
  std::shared_ptr<const std::vector<std::int64_t>> starts;
  bool is_endless = false;
  int frames_kept = 0;              ///< By a camera, which cannot go further back. 0 for a file.
  std::function<int()> next_frame;  ///< Of a camera: the first that nobody has asked for yet.
  std::shared_ptr<const io::VideoFile> file;  ///< Whose sound and tags a writer carries over.
  std::shared_ptr<FrameCounts> counts = std::make_shared<FrameCounts>();

  /// From the start of the source to that of one of its frames.
  std::int64_t ticks_before(int frame) const { return starts ? starts->at(frame) : frame; }
  double seconds_before(int frame) const {
    return static_cast<double>(ticks_before(frame)) * tick.value();
  }
  double seconds() const { return seconds_before(first + frames) - seconds_before(first); }
  double frames_per_second() const { return frames / seconds(); }

  /// The source's frame that is on show at a moment, or else the nearest that this clip has.
  int frame_at(double seconds) const;

  /// Of a camera, for one of several who play it: the newest frame, unless that is `last`.
  int newest_after(int last) const;

  /// Some of its frames, counted from its own first.
  std::shared_ptr<const Clip> part(const Span& times) const;
};

/// As describe(shape), but a clip has its rate, and a camera no length.
std::string describe(const Shape& shape, const Facts& facts);

/// For the user, on what has become of the frames that were read so far. `clip` may be null.
std::vector<std::string> notes_on_frames(const Clip* clip);

/// Throws Error if work on all of a value's frames would never end.
void require_end(const Facts& facts);

/// Whether it is a whole clip, and not just one of its frames.
inline bool is_clip(const Shape& shape, const Facts& facts) {
  return facts.clip != nullptr && shape.times > 1;
}

}  // namespace warplight
