#pragma once

#include "compute/io/image/origin/exif.hpp"
#include "compute/io/output.hpp"

namespace warplight::io {

/// An image with what its file said of it, turned upright. `facts` are as for finish_image.
Value finish_photo(Storage image, Facts facts, Origin origin, const ExifAdvice& advice);

/// What a format has a place for, besides EXIF and XMP.
struct Carrier {
  const char* name = "";
  bool has_spacing = false;
  bool has_georeference = false;
};

/// The notes of origin to write with `value`: corrected for what was done to it, and less what the
/// options or the format leave out, which is noted.
Origin carried_origin(const Carrier& carrier, const Value& value, Output& output);

}  // namespace warplight::io
