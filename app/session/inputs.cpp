#include "app/session/inputs.hpp"

#include "compute/core/error.hpp"

namespace warplight::session {

namespace fs = std::filesystem;

fs::path identity_of(const fs::path& path) {
  std::error_code failure;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), failure);
  return failure ? path : resolved.has_filename() ? resolved : resolved.parent_path();
}

std::set<fs::path> files_read_by(Document document) {
  std::set<fs::path> files;
  for_each_path(document, [&](const std::string& path) { files.insert(identity_of(path)); });
  return files;
}

void require_not_among(const std::set<fs::path>& inputs, const fs::path& output,
                       std::string_view cure) {
  // A folder that is an input is a volume, and the images in it are its slices.
  std::error_code ignored;
  const fs::path file = identity_of(output);
  if (inputs.contains(file) || (inputs.contains(file.parent_path()) && file.extension() != ".csv" &&
                                fs::exists(file, ignored)))
    throw UsageError("{} is an input, and would be overwritten; {}", output.string(), cure);
}

}  // namespace warplight::session
