#include "compute/io/image/tiff/file.hpp"

#include <algorithm>
#include <cstdio>

namespace warplight::io {
namespace {

TiffFile& file_of(void* handle) { return *static_cast<TiffFile*>(handle); }

// After these warnings a codec goes on, and makes up the pixels that it lacks.
bool tells_of_damage(std::string_view warning) {
  constexpr std::string_view kStarts[] = {"Premature",        "Corrupt JPEG", "Improper JPEG strip",
                                          "Inconsistent pro", "Line length",  "Discarding"};
  return std::ranges::any_of(kStarts, [&](auto start) { return warning.starts_with(start); });
}

}  // namespace

TiffFile::TiffFile(const Input& input) : input_(input) {
  const auto options = owned<TIFFOpenOptionsFree>(TIFFOpenOptionsAlloc());
  TIFFOpenOptionsSetErrorHandlerExtR(
      options.get(),
      [](TIFF*, void* handle, const char*, const char* format, va_list arguments) {
        TiffFile& file = file_of(handle);
        if (!file.has_failed()) {
          std::vsnprintf(file.reason_.data(), file.reason_.size(), format, arguments);
        }
        return 1;
      },
      this);
  // Instruments add tags of their own, and libtiff warns of each.
  TIFFOpenOptionsSetWarningHandlerExtR(
      options.get(),
      [](TIFF*, void* handle, const char*, const char* format, va_list arguments) {
        std::array<char, 256> warning{};
        std::vsnprintf(warning.data(), warning.size(), format, arguments);
        TiffFile& file = file_of(handle);
        if (!file.has_failed() && tells_of_damage(warning.data())) file.reason_ = warning;
        return 1;
      },
      this);
  handle_.reset(TIFFClientOpenExt(
      "TIFF", "rm", this,
      [](void* handle, void* to, tmsize_t count) { return file_of(handle).read(to, count); },
      [](void*, void*, tmsize_t) { return tmsize_t{0}; },
      [](void* handle, toff_t offset, int origin) { return file_of(handle).seek(offset, origin); },
      [](void*) { return 0; }, [](void* handle) { return file_of(handle).size(); }, nullptr,
      nullptr, options.get()));
  if (!handle_) throw failure();
}

void TiffFile::forget_failure() {
  reason_[0] = '\0';
  ended_early_ = false;
}

Error TiffFile::failure() const {
  if (ended_early_ || std::string_view(reason_.data()).starts_with("Premature E"))
    return truncated_error();
  return damaged_error("TIFF", has_failed() ? reason_.data() : "it cannot be decoded");
}

tmsize_t TiffFile::read(void* to, tmsize_t count) {
  const auto got = static_cast<tmsize_t>(input_.read_some(position_ + shift_, to, count));
  position_ += got;
  ended_early_ |= got < count;
  return got;
}

toff_t TiffFile::seek(toff_t offset, int origin) {
  position_ = offset + (origin == SEEK_CUR ? position_ : origin == SEEK_END ? size() : 0);
  return position_;
}

}  // namespace warplight::io
