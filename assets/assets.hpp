#pragma once

#include <span>
#include <string_view>

namespace warplight::assets {

/// An embedded sample or shader by its file's name, or `regular.font` or `bold.font`.
std::span<const std::byte> bytes_of(std::string_view name);

inline std::string_view text_of(std::string_view name) {
  const std::span<const std::byte> bytes = bytes_of(name);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace warplight::assets
