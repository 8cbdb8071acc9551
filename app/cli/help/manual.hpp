#pragma once

#include <string>

namespace warplight::cli {

/// warplight(1), in roff.
std::string manual_page();

}  // namespace warplight::cli
