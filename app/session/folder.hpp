#pragma once

#include <filesystem>
#include <optional>

#include "compute/core/value/shape.hpp"

namespace warplight::session {

struct PassedOver {
  std::filesystem::path path;
  std::string reason;
};

/// All that a folder holds, in the order that a person expects: `cell2` before `Cell10`.
struct FolderContents {
  std::vector<std::filesystem::path> readable;  ///< By their extensions, and not hidden.
  std::vector<PassedOver> others;
};

FolderContents contents_of_folder(const std::filesystem::path& folder);

inline std::vector<std::filesystem::path> readable_files(const std::filesystem::path& folder) {
  return contents_of_folder(folder).readable;
}

/// The file after this one in its folder, or before it, going round at the ends.
std::optional<std::filesystem::path> neighbour_of(const std::filesystem::path& file, bool forwards,
                                                  bool skips_text = false);

/// The extension of a widely read format that holds such a value whole.
std::string lossless_extension(const Shape& shape);

bool names_a_video(const std::filesystem::path& file);
/// Such as .csv or .txt.
bool names_text(const std::filesystem::path& file);

}  // namespace warplight::session
