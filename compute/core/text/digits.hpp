#pragma once

namespace warplight {

/// The standard library's depends on the locale.
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

}  // namespace warplight
