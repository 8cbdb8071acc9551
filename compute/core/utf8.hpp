#pragma once

#include <string>
#include <string_view>

namespace warplight {

void append_utf8(char32_t code, std::string& text);

/// Each byte that is no part of a character in UTF-8 gets its meaning in Windows-1252. The rest
/// stay as they are, so a Latin-1 file name does not spoil the sentence around it.
std::string valid_utf8(std::string_view bytes);

}  // namespace warplight
