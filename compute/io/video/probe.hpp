#pragma once

#include "compute/core/codecs.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/core/facts/colour.hpp"
#include "compute/io/video/containers.hpp"
#include "compute/io/video/ffmpeg.hpp"

namespace warplight::io {

/// What is known of a video file before any frame is asked for.
struct VideoFile {
  Container container;
  std::string stream;  ///< Its number in the file.
  Words decoder;       ///< Chooses another than ffmpeg would.
  std::optional<VideoCodec> gpu_codec;

  CodedPicture picture;
  /// ffmpeg's name for the planes that `picture` describes. If it is empty, ffmpeg makes the
  /// pixels.
  std::string yuv_format;
  int channels = 3;

  Fraction time_base;
  std::vector<std::int64_t> stamps;      ///< Of each frame, ascending, in the time base.
  std::vector<std::int64_t> key_stamps;  ///< Of those from which decoding can start.
  /// Its packets do not say which frame they hold, so frames are counted from the start.
  bool is_counted = false;

  // For a writer.
  double start_s = 0;  ///< Of the first frame or the first sound, on the clock of the stamps.
  std::vector<int> sound_streams;
  std::vector<std::string> sound_codecs;
  bool has_subtitles = false;
  std::map<std::string, std::string> tags;
  std::string primaries;  ///< By ffmpeg's names; empty if they are not stated.
  std::string transfer;
  Profile profile;  ///< What those two come to.

  Shape frame_shape() const;
  /// The last frame up to this one from which decoding can start.
  int key_before(int frame) const;
};

struct ProbedVideo {
  std::shared_ptr<VideoFile> file;
  Clip clip;
  Facts facts;
};

/// Lists every frame, which reads the file once but decodes it only where its packets leave doubt.
/// Throws Error if it is cut off.
ProbedVideo probe_video(const ContainerKind& kind, Input& input);

}  // namespace warplight::io
