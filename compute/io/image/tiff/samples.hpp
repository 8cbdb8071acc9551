#pragma once

#include <bit>

#include "compute/io/image/tiff/file.hpp"

namespace warplight::io {

/// How a page is stored: in blocks, which are tiles or strips, of all samples or of one each.
struct TiffPage {
  explicit TiffPage(const TiffFile& file)
      : width(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)),
        height(file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH)),
        bits(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1)),
        samples(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1)),
        format(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)),
        compression(file.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)),
        photometric(file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)),
        is_planar(file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
        is_tiled(TIFFIsTiled(file.get()) != 0),
        block_width(is_tiled ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width),
        block_height(is_tiled ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                              : std::min(file.field(TIFFTAG_ROWSPERSTRIP, height), height)) {}

  bool is_float() const { return format == SAMPLEFORMAT_IEEEFP; }
  bool is_signed() const { return format == SAMPLEFORMAT_INT; }
  bool is_whole_bytes() const { return bits >= 8 && bits <= 64 && std::has_single_bit(1U * bits); }
  /// The greatest whole number that a sample can hold.
  double most() const { return std::ldexp(1, bits - int{is_signed()}) - 1; }
  int colours() const {
    return photometric == PHOTOMETRIC_SEPARATED                                  ? 4
           : photometric < PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_PALETTE ? 1
                                                                                 : 3;
  }

  std::uint32_t width;
  std::uint32_t height;
  int bits;
  int samples;
  int format;
  int compression;
  int photometric;
  bool is_planar;
  bool is_tiled;
  std::uint32_t block_width;
  std::uint32_t block_height;
  Span rows{0, static_cast<int>(std::min<std::uint32_t>(height, INT32_MAX))};  ///< Those to read.
};

/// Throws if the page is of an unsupported kind, or if so many like it are more than the file can
/// hold.
void require_decodable(const TiffFile& file, const TiffPage& page, const Input& input,
                       int pages = 1);

/// The page's rows and first channels in the type of `shape`, multiplied by `scale`.
Storage read_samples(TiffFile& file, const TiffPage& page, const Shape& shape, Input& input,
                     double scale = 1);

}  // namespace warplight::io
