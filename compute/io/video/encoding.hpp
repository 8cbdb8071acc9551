#pragma once

// What ffmpeg is told to make of a clip.

#include "compute/io/output.hpp"
#include "compute/io/video/probe.hpp"

namespace warplight::io {

/// When each frame that is written starts, as nearly as its format allows.
class Timeline {
 public:
  /// `lead_s` is how long the sound plays before the first frame.
  Timeline(const ContainerKind& kind, const Clip& clip, double lead_s);

  Fraction tick() const { return tick_; }
  /// In ticks, for each frame in turn.
  std::int64_t next();
  /// Whether some frames have to last longer than they should.
  bool is_slowed() const;

 private:
  const Clip& clip_;
  Fraction tick_;
  int least_ticks_ = 1;
  int given_ = 0;
  std::int64_t last_ = 0;
};

struct VideoEncoding {
  /// How frames reach ffmpeg, whose own conversion is off by a level or so. Nothing for a GIF,
  /// which takes them as they are.
  std::optional<YuvCoding> coding;
  std::string_view raw_name;  ///< Of that, in ffmpeg's four letters.
  /// All but the output's name. The frames come on the standard input.
  Words arguments;
  std::optional<Timeline> timeline;
};

/// `first` is a frame as it will be written. Notes what the format loses.
VideoEncoding encoding_for(const ContainerKind& kind, const Value& first, const Clip& clip,
                           Output& output);

}  // namespace warplight::io
