#pragma once

#include <array>

#include <tiffio.h>

#include "compute/io/input.hpp"
#include "compute/io/output.hpp"

namespace warplight::io {

/// libtiff's handle on an Input or an Output. It keeps its own errors, so threads share nothing.
class TiffFile {
 public:
  explicit TiffFile(const Input& input);
  TiffFile(Output& output, bool is_big);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* get() const { return handle_.get(); }

  /// A field of the current page. `T` must be the type that libtiff documents for it.
  template <class T>
  T field(std::uint32_t tag, T absent = {}) const {
    TIFFGetField(get(), tag, &absent);
    return absent;
  }

  bool has_failed() const { return reason_[0] != '\0'; }
  /// Whether a codec ran out of data. Some only warn of that, and leave the rest unfilled.
  bool lacks_pixels() const { return lacks_pixels_; }
  void forget_failure();
  /// What to tell the user once a call to libtiff has failed.
  Error failure() const;

 private:
  void open(const char* mode);
  tmsize_t read(void* to, tmsize_t count);
  tmsize_t write(const void* from, tmsize_t count);
  toff_t seek(toff_t offset, int origin);
  toff_t size() const { return input_ != nullptr ? input_->size() : output_->size(); }

  const Input* input_ = nullptr;
  Output* output_ = nullptr;
  std::uint64_t position_ = 0;
  bool ended_early_ = false;
  bool lacks_pixels_ = false;
  std::array<char, 256> reason_{};
  std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, TIFFClose};
};

/// TIFF has no field for a colour space, so the description says this of linear light.
inline constexpr const char* kLinearDescription = "Warplight: linear light";

/// The page that `file` is on.
Value read_tiff_page(TiffFile& file, Input& input);

}  // namespace warplight::io
