#pragma once

#include "compute/io/input.hpp"

namespace warplight::io {

/// One kind of video file: how it is known, and what is written into it.
struct ContainerKind {
  const char* name;
  std::vector<std::string> extensions;
  const char* demuxer;
  const char* muxer;
  bool (*recognises)(std::string_view head);
  /// Whether it ends within one of its own parts. ffmpeg takes that for the end of the video.
  bool (*is_cut_off)(const Input&);
  const char* video_encoder;
  const char* sound_encoder;              ///< Null if it holds no sound.
  std::vector<std::string> sound_codecs;  ///< Those that are copied into it as they are.

  bool encodes_with(std::string_view encoder) const { return video_encoder == encoder; }
};

const std::vector<ContainerKind>& container_kinds();

}  // namespace warplight::io
