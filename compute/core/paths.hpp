#pragma once

#include <filesystem>
#include <string>

namespace warplight {

/// A path that counts from `folder`, as one that means the same from anywhere.
inline std::string anchored(const std::string& path, const std::filesystem::path& folder = ".") {
  // Through a symbolic link, ".." is not the folder that the text suggests.
  const std::filesystem::path whole = std::filesystem::absolute(folder / path);
  std::error_code failure;
  const std::filesystem::path parent =
      std::filesystem::weakly_canonical(whole.parent_path(), failure);
  return failure ? whole : parent / whole.filename();
}

}  // namespace warplight
