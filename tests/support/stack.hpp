#pragma once

#include <string>
#include <vector>

namespace warplight::testing {

/// The bytes of a TIFF with one page for each entry, each page one row of 8-bit grey pixels.
std::string tiff_stack(const std::vector<std::string>& pages);

}  // namespace warplight::testing
