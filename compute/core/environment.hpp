#pragma once

#include <cstdlib>
#include <string_view>

namespace warplight {

/// Whether an environment variable is set to 0.
inline bool is_switched_off(const char* variable) {
  const char* setting = std::getenv(variable);
  return setting != nullptr && setting == std::string_view("0");
}

}  // namespace warplight
