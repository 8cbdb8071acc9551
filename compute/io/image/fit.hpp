#pragma once

#include "compute/io/output.hpp"

namespace warplight::io {

/// What an image format of unsigned integers and straight alpha can hold.
struct IntegerFormat {
  const char* name = "";
  DType deepest = DType::u8;
  bool has_alpha = true;
  int longest_side = 0;
};

/// An image or real matrix as an image that `format` can hold, with a note for each loss.
Value fit_to(const IntegerFormat& format, const Value& value, Output& output);

/// An image or real matrix as f32 in linear light, with premultiplied alpha.
Value fit_to_linear(const Value& value, Output& output);

/// Throws if the value is complex, which no image format holds.
void require_real(const Value& value, const char* format);

/// The value's ICC profile if it describes a file of `channels` channels. Notes it if not.
std::span<const std::uint8_t> profile_for(const Value& value, int channels, Output& output);

}  // namespace warplight::io
