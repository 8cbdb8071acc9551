#include "compute/io/image/tiff/file.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <set>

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

/// Instruments add tags of their own, and libtiff warns of each.
void TiffFile::hear(bool is_warning, const char* format, va_list arguments) {
  std::array<char, 256> message{};
  std::vsnprintf(message.data(), message.size(), format, arguments);
  if (!has_failed() && (!is_warning || tells_of_damage(message.data()))) reason_ = message;
}

TiffFile::TiffFile(const Input& input) : input_(input) {
  const auto open = [this](auto function, auto... more) {
    handle_.reset(function(
        "TIFF", "rm", this,
        [](void* handle, void* to, tmsize_t count) { return file_of(handle).read(to, count); },
        [](void*, void*, tmsize_t) { return tmsize_t{0}; },
        [](void* handle, toff_t offset, int origin) {
          return file_of(handle).seek(offset, origin);
        },
        [](void*) { return 0; }, [](void* handle) { return file_of(handle).size(); }, nullptr,
        nullptr, more...));
  };
#if TIFFLIB_VERSION >= 20221213
  const auto options = owned<TIFFOpenOptionsFree>(TIFFOpenOptionsAlloc());
  TIFFOpenOptionsSetErrorHandlerExtR(
      options.get(),
      [](TIFF*, void* handle, const char*, const char* format, va_list arguments) {
        file_of(handle).hear(false, format, arguments);
        return 1;
      },
      this);
  TIFFOpenOptionsSetWarningHandlerExtR(
      options.get(),
      [](TIFF*, void* handle, const char*, const char* format, va_list arguments) {
        file_of(handle).hear(true, format, arguments);
        return 1;
      },
      this);
  open(TIFFClientOpenExt, options.get());
#else
  // Before 4.5 the handlers serve the whole process, whose other handles are no TiffFiles.
  static std::mutex mutex;
  static std::set<void*> ours;
  static constexpr auto kHear = [](bool is_warning, void* handle, const char* format,
                                   va_list arguments) {
    const std::scoped_lock lock(mutex);
    if (ours.contains(handle)) file_of(handle).hear(is_warning, format, arguments);
  };
  {
    const std::scoped_lock lock(mutex);
    ours.insert(this);
    TIFFSetErrorHandler(nullptr);
    TIFFSetWarningHandler(nullptr);
    TIFFSetErrorHandlerExt([](void* handle, const char*, const char* format, va_list arguments) {
      kHear(false, handle, format, arguments);
    });
    TIFFSetWarningHandlerExt([](void* handle, const char*, const char* format, va_list arguments) {
      kHear(true, handle, format, arguments);
    });
  }
  listening_ = {this, [](void* handle) {
                  const std::scoped_lock lock(mutex);
                  ours.erase(handle);
                }};
  open(TIFFClientOpen);
#endif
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
