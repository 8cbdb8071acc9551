#pragma once

#include "compute/io/video/probe.hpp"

namespace warplight::io {

/// How a stream stores its colours, by ffmpeg's names. What it does not state is empty.
struct PixelNames {
  std::string format;
  std::string matrix;
  std::string range;
  std::string chroma_location;
  std::string primaries;
  std::string transfer;
};

/// Fills in how the frames of a video of known size are delivered, and what their numbers mean.
void describe_pixels(const PixelNames& names, VideoFile& video, Input& input);

}  // namespace warplight::io
