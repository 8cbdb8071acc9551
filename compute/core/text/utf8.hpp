#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warplight {

/// Each byte that is no part of a character in UTF-8 gets its meaning in Windows-1252. The rest
/// stay as they are, so a Latin-1 file name does not spoil the sentence around it.
std::string valid_utf8(std::string_view bytes);

/// Text that is in UTF-16 or UTF-32, as UTF-8. Nothing for any other.
std::optional<std::string> utf8_from_wide(std::string_view bytes);

}  // namespace warplight
