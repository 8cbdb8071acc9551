#include "compute/io/image/tiff_file.hpp"

#include <cstdio>

namespace warplight::io {
namespace {

TiffFile& file_of(void* handle) { return *static_cast<TiffFile*>(handle); }

}  // namespace

TiffFile::TiffFile(const Input& input) : input_(&input) { open("rm"); }

TiffFile::TiffFile(Output& output, bool is_big) : output_(&output) { open(is_big ? "w8" : "w"); }

void TiffFile::open(const char* mode) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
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
        std::array<char, 32> start{};
        std::vsnprintf(start.data(), start.size(), format, arguments);
        const std::string_view warning = start.data();
        file_of(handle).lacks_pixels_ |=
            warning.starts_with("Premature EOF") || warning.starts_with("Premature end");
        return 1;
      },
      this);
  handle_.reset(TIFFClientOpenExt(
      "TIFF", mode, this,
      [](void* handle, void* to, tmsize_t count) { return file_of(handle).read(to, count); },
      [](void* handle, void* from, tmsize_t count) { return file_of(handle).write(from, count); },
      [](void* handle, toff_t offset, int origin) { return file_of(handle).seek(offset, origin); },
      [](void*) { return 0; }, [](void* handle) { return file_of(handle).size(); }, nullptr,
      nullptr, options.get()));
  if (!handle_) throw failure();
}

void TiffFile::forget_failure() {
  reason_[0] = '\0';
  ended_early_ = false;
  lacks_pixels_ = false;
}

Error TiffFile::failure() const {
  if (output_ != nullptr) return Error("cannot encode it as TIFF: {}", reason_.data());
  if (ended_early_ || lacks_pixels_) return truncated_error();
  return damaged_error("TIFF", has_failed() ? reason_.data() : "it cannot be decoded");
}

tmsize_t TiffFile::read(void* to, tmsize_t count) {
  if (input_ == nullptr) return 0;
  const auto got = static_cast<tmsize_t>(input_->read_some(position_, to, count));
  position_ += got;
  ended_early_ |= got < count;
  return got;
}

tmsize_t TiffFile::write(const void* from, tmsize_t count) {
  if (output_ == nullptr) return 0;
  output_->seek(position_);
  output_->write(from, count);
  position_ += count;
  return count;
}

toff_t TiffFile::seek(toff_t offset, int origin) {
  position_ = offset + (origin == SEEK_CUR ? position_ : origin == SEEK_END ? size() : 0);
  return position_;
}

}  // namespace warplight::io
