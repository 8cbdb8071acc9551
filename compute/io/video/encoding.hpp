#pragma once

// What ffmpeg is told to make of a clip.

#include "compute/io/output.hpp"
#include "compute/io/video/probe.hpp"

namespace warplight::io {

struct Encoding {
  /// How frames reach ffmpeg, whose own conversion is off by a level or so. Nothing for a GIF,
  /// which takes them as they are.
  std::optional<YuvCoding> coding;
  std::string_view raw_name;  ///< Of that, in ffmpeg's four letters.
  /// All but the output's name. The frames come on the standard input.
  Words arguments;
};

/// `first` is a frame as it will be written. Notes what the format loses.
Encoding encoding_for(const ContainerKind& kind, const Value& first, const Clip& clip,
                      Output& output);

}  // namespace warplight::io
