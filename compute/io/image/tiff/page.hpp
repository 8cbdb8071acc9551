#pragma once

#include "compute/io/image/tiff/description.hpp"
#include "compute/io/output.hpp"

namespace warplight::io {

/// The tags that say what the pixels of the page that `file` is on mean.
Tags page_tags(const TiffFile& file, TagReader& reader);

/// The page that `file` is on, which shows `channel` of the file's. With `rows`, it is those alone
/// as part of a stack, and wide numbers stay as they are.
Value read_tiff_page(TiffFile& file, const TiffDescription& description, int channel, Input& input,
                     std::optional<Span> rows = {});

void write_tiff(const Value& value, Output& output);

/// A page of indexed colours, inks, Lab or the like, as RGB. Corrects the colour and the alpha in
/// `facts`, which come in as the page states them.
Storage read_tiff_colours(TiffFile& file, const TiffPage& page, const Tags& tags, Facts& facts,
                          Input& input);

}  // namespace warplight::io
