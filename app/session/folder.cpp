#include "app/session/folder.hpp"

#include <algorithm>

#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"
#include "compute/io/format.hpp"

namespace warplight::session {
namespace {

namespace fs = std::filesystem;

bool comes_before(const fs::path& first, const fs::path& second) {
  const int order = strverscmp(lower_case(first.filename().native()).c_str(),
                               lower_case(second.filename().native()).c_str());
  return order != 0 ? order < 0 : first < second;
}

}  // namespace

std::string lossless_extension(const Shape& shape) {
  if (shape.is_stack()) return is_complex(shape.dtype) ? ".npy" : ".tif";
  if (shape.kind == Kind::image)
    return shape.dtype == DType::f32 || shape.channels > 4 ? ".tif" : ".png";
  return shape.kind == Kind::table ? ".csv" : shape.kind == Kind::sparse ? ".mtx" : ".npy";
}

bool names_a_video(const fs::path& file) {
  const io::Format* format = io::format_named_by(file.filename());
  return format != nullptr && format->info.is_video;
}

bool names_text(const fs::path& file) {
  const io::Format* format = io::format_named_by(file.filename());
  return format != nullptr && format->info.writable == std::vector{Kind::matrix, Kind::table};
}

FolderContents contents_of_folder(const fs::path& folder) {
  std::vector<std::string> extensions;
  for (const io::FormatInfo& format : io::formats()) {
    if (format.readable) std::ranges::copy(format.extensions, std::back_inserter(extensions));
  }
  std::error_code failure;
  const fs::directory_iterator entries(folder, failure);
  if (failure) throw Error("{}: the folder cannot be read: {}", folder.string(), failure.message());
  FolderContents contents;
  for (const fs::directory_entry& entry : entries) {
    const std::string name = lower_case(entry.path().filename().native());
    const std::string_view unpacked(name.data(), name.size() - (name.ends_with(".gz") ? 3 : 0));
    const auto ends_name = [&](const std::string& extension) {
      return unpacked.ends_with(extension);
    };
    const char* reason = entry.is_directory(failure) ? "it is a folder"
                         : name.starts_with('.')     ? "it is hidden"
                         : std::ranges::none_of(extensions, ends_name)
                             ? "its extension is not known"
                             : nullptr;
    if (reason != nullptr) {
      contents.others.push_back({entry.path(), reason});
    } else {
      contents.readable.push_back(entry.path());
    }
  }
  std::ranges::sort(contents.readable, comes_before);
  std::ranges::sort(contents.others, comes_before, &PassedOver::path);
  return contents;
}

std::optional<fs::path> neighbour_of(const fs::path& file, bool forwards, bool skips_text) {
  std::vector<fs::path> files = readable_files(fs::absolute(file).parent_path());
  std::erase_if(files, [&](const fs::path& other) {
    return other.filename() == file.filename() || (skips_text && names_text(other));
  });
  if (files.empty()) return std::nullopt;
  const std::size_t after = std::ranges::upper_bound(files, file, comes_before) - files.begin();
  return files[(after + (forwards ? 0 : files.size() - 1)) % files.size()];
}

}  // namespace warplight::session
