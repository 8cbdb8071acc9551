#pragma once

// The XML with which OME-TIFF describes its pages.

#include "compute/io/image/looks.hpp"
#include "compute/io/stack/stack.hpp"

namespace warplight::io {

struct OmeImage {
  std::int64_t width = 0;
  std::optional<PixelSpacing> spacing;
  bool knows_depth = false;
  double time_step_s = 0;
  std::vector<std::string> names;  ///< Of the channels, as are the colours.
  Palette colours;
  PageOrder order;
  std::string fault;  ///< Why the file's pages are not the image's planes, if so.
};

/// The image that the input's options ask for, of a file with so many pages of so many samples.
/// Nothing unless `text` describes one.
std::optional<OmeImage> ome_image_in(std::string_view text, int pages, int samples, Input& input);

/// For pages of so many samples, which run through C, then Z, then T.
std::string ome_text(const Shape& shape, const Facts& facts, int samples);

}  // namespace warplight::io
