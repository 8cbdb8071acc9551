#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compute/core/text/unicode.hpp"

namespace warplight::io {

/// UTF-16 and UTF-32 as UTF-8, and lines that end in CR alone as lines that end in LF. Nothing if
/// the text needs neither, which is usual and saves a copy.
std::optional<std::string> converted_text(std::string_view bytes);

/// UTF-8 without the byte-order mark before it or the end-of-file marks after it.
std::string_view without_marks(std::string_view text);

/// The beginning of a file as text, for recognising its format.
std::string head_text(std::string_view head);

}  // namespace warplight::io
