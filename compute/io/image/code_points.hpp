#pragma once

#include "compute/core/facts/colour.hpp"

namespace warplight::io {

/// A colour space by its numbers in ITU-T H.273, as PNG, HEIC and AVIF state one.
struct CodePoints {
  int primaries = 2;  ///< 2 leaves it unstated.
  int transfer = 2;
};

/// Null for sRGB, and for numbers that are not known. A high dynamic range clips at its white.
Profile profile_of(const CodePoints& points, int colours);

}  // namespace warplight::io
