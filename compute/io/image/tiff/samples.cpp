#include "compute/io/image/tiff/samples.hpp"

#include "compute/io/bytes.hpp"
#include "compute/io/inflate.hpp"
#include "compute/io/matrix/array.hpp"

namespace warplight::io {
namespace {

using Family = NumberType::Family;

// Turns one row of a block into samples of the result.
class RowConverter {
 public:
  RowConverter(const TiffPage& page, const Shape& shape, double scale)
      : page_(page), shape_(shape), scale_(scale), step_(page.is_planar ? 1 : page.samples) {}

  void convert(const char* from, int pixels, int plane, std::byte* to) {
    const std::size_t count = std::size_t{1} * pixels * step_;
    const bool is_as_stored = scale_ == 1 && page_.bits == 8 * size_of(shape_.dtype) &&
                              page_.is_float() != is_integer(shape_.dtype);
    if (is_as_stored && step_ == shape_.channels) {
      std::memcpy(to, from, count * size_of(shape_.dtype));
      return;
    }
    numbers_.resize(count);
    if (page_.is_whole_bytes()) {
      const Family family = page_.is_float()    ? Family::real
                            : page_.is_signed() ? Family::signed_integer
                                                : Family::unsigned_integer;
      if (!widen(from, {family, page_.bits / 8}, count, numbers_.data())) {
        throw Error("it has whole numbers past 2^53, which would merge; renumber them");
      }
    } else {
      for (std::size_t i = 0; i < count; ++i) numbers_[i] = packed_sample(from, i, page_.bits);
    }
    for (int x = 0; x < pixels; ++x) {
      for (int c = 0; c < std::min(step_, shape_.channels); ++c) {
        set_number(to, shape_.dtype, x * shape_.channels + plane + c,
                   numbers_[std::size_t{1} * x * step_ + c] * scale_);
      }
    }
  }

 private:
  const TiffPage& page_;
  Shape shape_;
  double scale_;
  int step_;
  std::vector<double> numbers_;
};

}  // namespace

void require_decodable(const TiffFile& file, const TiffPage& page, const Input& input, int pages) {
  if (TIFFIsCODECConfigured(static_cast<std::uint16_t>(page.compression)) == 0) {
    throw Error("TIFF compression {} is not supported; save the file with LZW or deflate",
                page.compression);
  }
  const bool is_unsigned = page.format == SAMPLEFORMAT_UINT || page.format == SAMPLEFORMAT_VOID;
  const bool fits = is_unsigned ? page.is_whole_bytes() || (page.bits > 0 && page.bits < 16)
                                : page.is_whole_bytes() &&
                                      (page.is_signed() || (page.is_float() && page.bits > 8));
  if (!fits) {
    throw Error("{}-bit samples of format {} are not supported; save the file with 32-bit floats",
                page.bits, page.format);
  }
  if (page.block_width == 0 || page.block_height == 0) throw file.failure();
  const std::uint32_t blocks = (page.is_tiled ? TIFFNumberOfTiles : TIFFNumberOfStrips)(file.get());
  // The other codecs, such as those for faxes, have no useful bound. Only a blank page comes near
  // this one, which counts a sample as the byte or more that it becomes.
  constexpr double kOtherRatio = 1 << 17;
  const double ratio = page.compression == COMPRESSION_NONE            ? 1
                       : page.compression == COMPRESSION_PACKBITS      ? 64
                       : page.compression == COMPRESSION_ADOBE_DEFLATE ? kMostDeflateRatio
                       : page.compression == COMPRESSION_LZW           ? 4096
                                                                       : kOtherRatio;
  const double samples = page.photometric == PHOTOMETRIC_YCBCR ? 1 : page.samples;
  const int bits = ratio == kOtherRatio ? std::max(page.bits, 8) : page.bits;
  const double row = bits / 8.0 * samples * std::max(page.width, page.block_width);
  require_plausible(pages * row * std::max(page.height, page.block_height), input.size(), ratio);
  // Decoding one row takes many times its size.
  require_plausible(row, input.size(), std::min(ratio, 4096.0));
  for (std::uint32_t block = 0; block < blocks; ++block) {
    require_plausible(static_cast<double>(TIFFGetStrileOffset(file.get(), block)) +
                          static_cast<double>(TIFFGetStrileByteCount(file.get(), block)),
                      input.size());
  }
}

Storage read_samples(TiffFile& file, const TiffPage& page, const Shape& shape, Input& input,
                     double scale) {
  TIFF* tiff = file.get();
  const tmsize_t block_bytes = page.is_tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
  const tmsize_t stride = page.is_tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
  const double row_bits = 1.0 * page.block_width * page.bits * (page.is_planar ? 1 : page.samples);
  if (8.0 * static_cast<double>(stride) < row_bits || block_bytes / page.block_height < stride) {
    throw file.failure();
  }
  Storage image = Storage::allocate(shape);
  const View view = image.view();
  const Memory block = allocate_host(block_bytes);
  file.forget_failure();
  RowConverter converter(page, shape, scale);
  const int planes = page.is_planar ? shape.channels : 1;
  const Span& wanted = page.rows;
  for (std::int64_t top = wanted.first - wanted.first % page.block_height; top < wanted.end();
       top += page.block_height) {
    const auto rows =
        static_cast<int>(std::min<std::int64_t>(page.block_height, wanted.end() - top));
    for (std::uint64_t left = 0; left < page.width; left += page.block_width) {
      const auto x = static_cast<int>(left);
      const auto y = static_cast<int>(top);
      const auto pixels = static_cast<int>(std::min(page.block_width, page.width - x));
      for (int plane = 0; plane < planes; ++plane) {
        const auto sample = static_cast<std::uint16_t>(plane);
        const tmsize_t decoded =
            page.is_tiled
                ? TIFFReadTile(tiff, block->data, x, y, 0, sample)
                : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, sample), block->data, -1);
        if (decoded < rows * stride || file.has_failed()) throw file.failure();
        for (int row = std::max(wanted.first - y, 0); row < rows; ++row) {
          converter.convert(
              reinterpret_cast<const char*>(block->data) + row * stride, pixels, plane,
              view.row(y + row - wanted.first) + left * view.channels * size_of(view.dtype));
        }
      }
    }
    input.progress(static_cast<double>(top + rows - wanted.first) / wanted.count);
  }
  return image;
}

}  // namespace warplight::io
