#pragma once

#include "compute/io/input.hpp"
#include "compute/io/output.hpp"

namespace warplight::io {

/// An open file of several images. Pages count from 1.
struct Stack {
  int pages = 1;
  std::function<Value(int)> read;
  int channels = 1;  ///< Among which the pages take turns.
};

/// Everything about one file format. Its functions throw errors without the file's name, which
/// their caller adds.
struct Format {
  FormatInfo info;
  /// Whether a file that begins with `head` has this format.
  bool (*recognises)(std::string_view head) = nullptr;
  /// Whether a file has this format, even if its beginning and its name are those of another.
  bool (*claims)(const Input&) = nullptr;
  Value (*read)(Input&) = nullptr;
  Stack (*open_stack)(Input&) = nullptr;  ///< Instead of `read`, where there can be pages.
  void (*write)(const Value&, Output&) = nullptr;
  bool has_variables = false;
  bool has_signature = true;  ///< If not, `recognises` only guesses.
};

Format avif_format();
Format bmp_format();
Format csv_format();
Format exr_format();
Format hdr_format();
Format heic_format();
Format jpeg_format();
Format jxl_format();
Format matlab_format();
Format matrix_market_format();
Format npy_format();
Format npz_format();
Format png_format();
Format pnm_format();
Format raw_format();
Format tga_format();
Format tiff_format();
Format tsv_format();
Format webp_format();

/// The format of the input's content. Throws if there is none.
const Format& format_of(Input& input);

/// The format that a file of this name is written in. Throws UsageError if there is none.
const Format& format_for_writing(const std::string& name);

/// In lower case, with the dot.
std::string extension_of(const std::string& name);

/// The page that the input's options ask for, or the projection of a range of pages.
Value read_pages(const Stack& stack, Input& input);

}  // namespace warplight::io
