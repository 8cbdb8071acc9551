#pragma once

// What readers and writers can ask of a GPU's own decoders and encoders.

#include "compute/core/value/value.hpp"
#include "compute/core/value/yuv.hpp"

namespace warplight {

/// A compressed picture, or each of a video's, as its header describes it.
struct CodedPicture {
  int width = 0;
  int height = 0;
  YuvCoding coding;

  /// Once it is RGB, and upright.
  Shape shape() const {
    const bool is_turned = coding.orientation >= 5;
    return Shape::image(coding.bits > 8 ? DType::u16 : DType::u8, is_turned ? height : width,
                        is_turned ? width : height, 3);
  }
};

enum class VideoCodec : std::uint8_t { h264, hevc };

/// Turns packets into pictures in GPU memory. One thread uses it at a time.
class VideoDecoder {
 public:
  /// Is called for each picture in the order of showing, with the stamp of its packet. `make` gives
  /// the finished RGB, and need not be called.
  using Show = std::function<void(std::int64_t stamp, const std::function<Storage()>& make)>;

  virtual ~VideoDecoder() = default;

  /// Takes one picture's data in the form of Annex B, or none at the end. Pictures come out some
  /// packets later. Throws Error, after which it is of no more use.
  virtual void feed(std::string_view packet, std::int64_t stamp, const Show& show) = 0;
};

}  // namespace warplight
