#pragma once

#include "compute/io/image/tiff/description.hpp"

namespace warplight::io {

/// A page of indexed colours, inks, Lab or the like, as RGB. Corrects the colour and the alpha in
/// `facts`, which come in as the page states them.
Storage read_tiff_colours(TiffFile& file, const TiffPage& page, const Tags& tags, Facts& facts,
                          Input& input);

}  // namespace warplight::io
