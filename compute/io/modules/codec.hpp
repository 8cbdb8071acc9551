#pragma once

// The readers of rare formats are modules, which open on first use so that the program starts
// without their libraries. A module links nothing of ours: this header is all that the two share.

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "compute/core/value/view.hpp"

namespace warplight::io {

/// What a module throws, besides std::bad_alloc and whatever its Receiver does.
class CodecError : public std::runtime_error {
 public:
  enum class Cause : std::uint8_t { damaged, truncated, unsupported };

  CodecError(Cause cause, const std::string& detail) : std::runtime_error(detail), cause_(cause) {}
  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

/// The program's side of a decoding.
class Receiver {
 public:
  virtual ~Receiver() = default;

  /// Throws if the file is too short for so many pixels, or there is no room for the library to
  /// take `working_bytes` for each. A module asks before its library takes any.
  virtual void expect(double pixels, double working_bytes) = 0;
  /// Room for the result.
  virtual View allocate(DType dtype, std::int64_t width, std::int64_t height, int channels) = 0;
  virtual bool is_cancelled() const = 0;
  virtual int threads() const = 0;
};

/// What a camera says of a shot, for a file whose EXIF only its library can find.
struct Shot {
  std::string make;
  std::string model;
  std::string artist;
  std::string date;  ///< As EXIF writes one.
  double exposure_s = 0;
  double f_number = 0;
  double iso = 0;
  double focal_length_mm = 0;
  /// Each is a letter of the compass and degrees, minutes and seconds; or has no letter.
  struct Angle {
    char side = 0;
    std::vector<double> parts;
  } latitude, longitude;
};

/// All about a decoded image but its pixels.
struct Decoded {
  double white = 0;      ///< Among the numbers delivered, if it is not the type's own.
  int stored_bits = 0;   ///< For each sample in the file, where it holds grey.
  bool is_grey = false;  ///< Three colours are delivered, but they are equal.
  bool is_premultiplied = false;
  bool is_linear = false;
  std::string profile;
  int primaries = 2;  ///< These two are numbered as in ITU-T H.273, and yield to a profile.
  int transfer = 2;
  int orientation = 1;  ///< As EXIF numbers it, and still to be applied.
  std::string exif;
  std::string xmp;
  Shot shot;
  bool has_previews = false;
  std::vector<std::string> notes;
};

struct Encoding {
  ConstView pixels;  ///< u8 or u16, with straight alpha in a second or fourth channel.
  std::string_view profile;
  std::string_view exif;
  std::string_view xmp;
  int quality = 100;  ///< 100 asks for no loss.
  int threads = 1;
};

struct Codec {
  /// Rises with every change to this header.
  int version = 1;
  Decoded (*decode)(std::string_view file, Receiver& receiver) = nullptr;
  /// Gives a file made of ISO's boxes.
  std::string (*encode)(const Encoding& encoding) = nullptr;
};

/// An EXIF block from a box or an item, in which it follows the count of bytes to skip.
inline std::string exif_in_box(std::string_view box) {
  std::size_t start = 0;
  for (const char byte : box.substr(0, 4)) start = start << 8 | static_cast<std::uint8_t>(byte);
  return start + 4 < box.size() ? std::string(box.substr(start + 4)) : std::string();
}

}  // namespace warplight::io

/// Each module defines this.
extern "C" [[gnu::visibility("default")]] const void* warplight_codec();
