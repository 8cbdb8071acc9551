#pragma once

// What a PNG holds besides its pixels.

#include "compute/io/image/looks.hpp"
#include "compute/io/image/origin/carry.hpp"
#include "compute/io/image/pixels.hpp"

namespace warplight::io {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";

/// The views are into the file.
struct PngChunks {
  std::string_view header;
  std::string_view exif;
  std::string_view statement;
  std::map<std::string_view, std::string_view> colour;  ///< By type.
  Palette palette;
  Origin origin;
  bool has_transparency = false;
  std::uint64_t pixel_bytes = 0;
};

/// Throws if any chunk is damaged.
PngChunks read_png_chunks(std::string_view bytes, Input& input);

/// What the chunks on colour come to, or null for sRGB.
Profile png_profile(const PngChunks& chunks, int colours, Input& input);

struct PngChunk {
  std::string_view type;
  std::string data;
};

/// The chunks that carry an image's facts, apart from its profile and palette.
std::vector<PngChunk> png_chunks_for(const Value& image, Output& output);

}  // namespace warplight::io
