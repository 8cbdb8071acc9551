#pragma once

#include <array>
#include <memory>

#include <tiffio.h>

#include "compute/io/input.hpp"

namespace warplight::io {

/// libtiff's handle on an Input. It keeps its own errors, so threads share nothing.
class TiffFile {
 public:
  explicit TiffFile(const Input& input);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* get() const { return handle_.get(); }

  /// A field of the current page. `T` must be the type that libtiff documents for it.
  template <class T>
  T field(std::uint32_t tag, T absent = {}) const {
    TIFFGetField(get(), tag, &absent);
    return absent;
  }

  /// Makes libtiff find its data so many bytes further on.
  void set_shift(std::uint64_t bytes) { shift_ = bytes; }

  /// Also true of damage that a codec only warns of.
  bool has_failed() const { return reason_[0] != '\0'; }
  void forget_failure();
  /// What to tell the user once a call to libtiff has failed.
  Error failure() const;

 private:
  void hear(bool is_warning, const char* format, va_list arguments);
  tmsize_t read(void* to, tmsize_t count);
  toff_t seek(toff_t offset, int origin);
  toff_t size() const { return input_.size(); }

  const Input& input_;
  std::uint64_t position_ = 0;
  std::uint64_t shift_ = 0;
  bool ended_early_ = false;
  std::array<char, 256> reason_{};
  std::shared_ptr<void> listening_;  // To the handlers of an old libtiff.
  Owned<TIFF*, TIFFClose> handle_;
};

}  // namespace warplight::io
