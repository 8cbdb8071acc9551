#include "app/session/inputs.hpp"

#include "compute/core/error.hpp"

namespace warplight::session {

namespace fs = std::filesystem;

fs::path identity_of(const fs::path& path) {
  std::error_code failure;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), failure);
  return failure ? path : resolved;
}

std::set<fs::path> files_read_by(Document document) {
  std::set<fs::path> files;
  for_each_path(document, [&](const std::string& path) { files.insert(identity_of(path)); });
  return files;
}

void require_not_among(const std::set<fs::path>& inputs, const fs::path& output,
                       std::string_view cure) {
  if (inputs.contains(identity_of(output)))
    throw UsageError("{} is an input, and would be overwritten; {}", output.string(), cure);
}

}  // namespace warplight::session
