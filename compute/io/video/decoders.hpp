#pragma once

#include "compute/io/video/probe.hpp"

namespace warplight::io {

/// Gives a video's frames one after another, upright and in RGB. Each is checked against the list
/// of frames, so none can be left out or come twice unnoticed.
class FrameReader {
 public:
  virtual ~FrameReader() = default;

  /// Throws Error, after which it is of no more use.
  virtual Storage next(const Monitor& monitor) = 0;
};

/// On the host. `seeks` lets it start at the key frame before `first`, and not at the beginning.
std::unique_ptr<FrameReader> read_with_ffmpeg(std::shared_ptr<const VideoFile> video, int first,
                                              bool seeks, FrameCounts& counts);

/// In GPU memory. Null if the GPU cannot decode this video.
std::unique_ptr<FrameReader> read_with_gpu(std::shared_ptr<const VideoFile> video, int first,
                                           const Device& gpu);

}  // namespace warplight::io
