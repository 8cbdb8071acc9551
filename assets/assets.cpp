#include "assets/assets.hpp"

#include <stdexcept>
#include <string>

struct EmbeddedFile {
  const char* name;
  const std::byte* start;
  const std::byte* end;
};

// CMakeLists.txt writes this table. It ends with a null name.
extern "C" const EmbeddedFile warplight_assets[];

namespace warplight::assets {

std::span<const std::byte> bytes_of(std::string_view name) {
  for (const EmbeddedFile* file = warplight_assets; file->name != nullptr; ++file) {
    if (file->name == name) return {file->start, file->end};
  }
  throw std::logic_error(std::string(name) + " is not embedded");
}

std::vector<std::string_view> names_starting(std::string_view prefix) {
  std::vector<std::string_view> names;
  for (const EmbeddedFile* file = warplight_assets; file->name != nullptr; ++file) {
    if (std::string_view(file->name).starts_with(prefix)) names.emplace_back(file->name);
  }
  return names;
}

}  // namespace warplight::assets
