#include "tests/support/modules.hpp"

namespace warplight::testing {

bool is_built_for(const std::filesystem::path& file) {
  const std::string extension = file.extension();
  return extension.empty() ||
         std::string_view(WARPLIGHT_UNBUILT).find(extension) == std::string_view::npos;
}

std::vector<const char*> built_among(std::vector<const char*> files) {
  std::erase_if(files, [](const char* file) { return !is_built_for(file); });
  return files;
}

}  // namespace warplight::testing
