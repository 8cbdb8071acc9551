#pragma once

#include "compute/io/output.hpp"

namespace warplight::io {

/// What an image format of unsigned integers and straight alpha can hold.
struct IntegerFormat {
  const char* name = "";
  DType deepest = DType::u8;
  bool has_alpha = true;
  bool has_grey = true;
  bool has_statement = false;  ///< It holds a look apart from the numbers.
  bool has_profile = true;
  bool is_lossy = false;
  /// Set for the later frames of a video. Their levels are those of the first, and so are the
  /// notes.
  bool skips_survey = false;
  int longest_side = 0;
};

/// An image or real matrix as an image that `format` can hold, with a note for each loss. The
/// result's facts are true of its numbers, and its profile suits the format.
Value fit_to(const IntegerFormat& format, const Value& value, Output& output);

/// Whether it is 8-bit RGB that any format holds as it is, so that fit_to does not read its
/// numbers.
bool is_plain_rgb(const Value& value);

/// An image or real matrix as f32. A picture is in linear light, with premultiplied alpha, and
/// keeps its profile only if that is one of primaries alone.
Value fit_to_linear(const Value& value, Output& output);

/// Throws if the value is complex, which no image format holds.
void require_real(const Value& value, const char* format);

/// The channels before any alpha.
int colours_in(const Value& value);

/// The value's ICC profile, or nothing.
std::string_view profile_bytes(const Value& value);

}  // namespace warplight::io
