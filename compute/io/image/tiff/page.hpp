#pragma once

#include "compute/io/image/tiff/description.hpp"
#include "compute/io/output.hpp"

namespace warplight::io {

/// The tags that say what the pixels of the page that `file` is on mean.
Tags page_tags(const TiffFile& file, TagReader& reader);

/// The page that `file` is on, whose `index` counts from 0.
Value read_tiff_page(TiffFile& file, const TiffDescription& description, int index, Input& input);

void write_tiff(const Value& value, Output& output);

}  // namespace warplight::io
