#pragma once

#include "compute/io/output.hpp"
#include "compute/io/stack/stack.hpp"

namespace warplight::io {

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
  bool writes_from_gpu = false;  ///< `write` itself brings the value to the host if it must.
  bool has_signature = true;     ///< If not, `recognises` only guesses.
};

Format avif_format();
Format bmp_format();
Format csv_format();
Format dicom_format();
Format exr_format();
Format hdr_format();
Format heic_format();
Format jpeg_format();
Format jxl_format();
Format matlab_format();
Format matrix_market_format();
Format model_format();
Format nifti_format();
Format npy_format();
Format npz_format();
Format png_format();
Format pnm_format();
Format raw_format();
Format tga_format();
Format tiff_format();
Format tsv_format();
Format webp_format();
std::vector<Format> video_formats();

/// The format of the input's content. Throws if there is none.
const Format& format_of(Input& input);

/// The format that a file of this name is written in. Throws UsageError if there is none.
const Format& format_for_writing(const std::string& name);

/// In lower case, with the dot.
std::string extension_of(const std::string& name);

/// Null unless the name ends as those of a format do.
const Format* format_named_by(const std::string& name);

/// Opens a file of any format, packed or not, as a stack: most have one page.
Stack open_as_stack(Input& input);

}  // namespace warplight::io
