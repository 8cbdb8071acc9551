#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace warplight::assets {

/// An embedded sample or shader by its file's name, `regular.font` or `bold.font`, or a template
/// or a source file by its path in the project.
std::span<const std::byte> bytes_of(std::string_view name);

std::vector<std::string_view> names_starting(std::string_view prefix);

inline std::string_view text_of(std::string_view name) {
  const std::span<const std::byte> bytes = bytes_of(name);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace warplight::assets
