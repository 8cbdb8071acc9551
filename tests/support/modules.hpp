#pragma once

#include <filesystem>
#include <vector>

namespace warplight::testing {

/// False for a format whose library was too old, or missing, when this was built.
bool is_built_for(const std::filesystem::path& file);

/// Those of the names for which that holds.
std::vector<const char*> built_among(std::vector<const char*> files);

}  // namespace warplight::testing
