#include "compute/io/bytes.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/image/tiff_file.hpp"
#include "compute/io/inflate.hpp"
#include "compute/io/matrix/array.hpp"

namespace warplight::io {
namespace {

using Family = NumberType::Family;

// How a page is stored: in blocks, which are tiles or strips, of all samples or of one each.
struct Page {
  explicit Page(const TiffFile& file)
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
  int colours() const { return photometric == PHOTOMETRIC_RGB ? 3 : 1; }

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
};

void require_decodable(const TiffFile& file, const Page& page, const Input& input) {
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
  require_plausible(row * std::max(page.height, page.block_height), input.size(), ratio);
  // Decoding one row takes many times its size.
  require_plausible(row, input.size(), std::min(ratio, 4096.0));
  for (std::uint32_t block = 0; block < blocks; ++block) {
    require_plausible(static_cast<double>(TIFFGetStrileOffset(file.get(), block)) +
                          static_cast<double>(TIFFGetStrileByteCount(file.get(), block)),
                      input.size());
  }
}

// Turns one row of a block into samples of the result.
class RowConverter {
 public:
  RowConverter(const Page& page, const Shape& shape, double scale)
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
      widen(from, {family, page_.bits / 8}, count, numbers_.data());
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
  const Page& page_;
  Shape shape_;
  double scale_;
  int step_;
  std::vector<double> numbers_;
};

// The first channels of the page, multiplied by `scale`.
Storage read_samples(TiffFile& file, const Page& page, const Shape& shape, double scale,
                     Input& input) {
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
  RowConverter converter(page, shape, scale);
  const int planes = page.is_planar ? shape.channels : 1;
  for (std::uint64_t top = 0; top < page.height; top += page.block_height) {
    const auto rows =
        static_cast<int>(std::min<std::uint64_t>(page.block_height, page.height - top));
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
        if (decoded < rows * stride || file.lacks_pixels()) throw file.failure();
        for (int row = 0; row < rows; ++row) {
          converter.convert(reinterpret_cast<const char*>(block->data) + row * stride, pixels,
                            plane, view.row(y + row) + left * view.channels * size_of(view.dtype));
        }
      }
    }
    input.progress(static_cast<double>(top + rows) / page.height);
  }
  return image;
}

Storage read_intensities(TiffFile& file, const Page& page, Input& input) {
  const bool is_pixel = !page.is_float() && !page.is_signed() && page.bits <= 16;
  const DType dtype = !is_pixel ? DType::f32 : page.bits <= 8 ? DType::u8 : DType::u16;
  if (page.samples > 4) input.note(fmt::format("read the first 4 of {} channels", page.samples));
  const double top = page.is_float() ? 1 : std::ldexp(1, page.bits - int{page.is_signed()}) - 1;
  if (!is_pixel && !page.is_float()) {
    input.note(fmt::format("{}-bit integers are divided by {:.0f} into f32{}", page.bits, top,
                           page.samples == 1 ? "; --kind matrix keeps them" : ""));
  } else if (page.bits == 64) {
    input.note("f64 values are rounded to f32 in an image");
  } else if (page.bits > 1 && !page.is_whole_bytes()) {
    input.note(fmt::format("values 0..{} are scaled to 0..{}", top, full_scale(dtype)));
  }
  const Shape shape = Shape::image(dtype, page.width, page.height, std::min(page.samples, 4));
  Storage image = read_samples(file, page, shape, full_scale(dtype) / top, input);
  if (page.photometric == PHOTOMETRIC_MINISWHITE) {
    const View view = image.view();
    for (int y = 0; y < view.height; ++y) {
      for (int x = 0; x < view.width; ++x) view.set(x, y, 0, full_scale(dtype) - view.at(x, y));
    }
  }
  return image;
}

Storage read_palette_colours(TiffFile& file, const Page& page, Input& input) {
  std::array<const std::uint16_t*, 3> palette{};
  if (page.bits > 16 || page.is_float() || page.is_signed() ||
      TIFFGetField(file.get(), TIFFTAG_COLORMAP, palette.data(), &palette[1], &palette[2]) == 0) {
    throw damaged_error("TIFF", "its palette is missing");
  }
  // Entries should have 16 bits, but some programs store 8.
  int most = 0;
  for (const auto* entries : palette) {
    most = std::max<int>(most, *std::max_element(entries, entries + (1 << page.bits)));
  }
  const Storage indices =
      read_samples(file, page, Shape::image(DType::u16, page.width, page.height, 1), 1, input);
  Storage image = Storage::allocate(Shape::image(DType::u8, page.width, page.height, 3));
  const View view = image.view();
  for (int y = 0; y < view.height; ++y) {
    const std::uint16_t* row = indices.view().row<std::uint16_t>(y);
    for (int x = 0; x < view.width; ++x) {
      for (int c = 0; c < 3; ++c) view.set(x, y, c, palette[c][row[x]] / (most > 255 ? 257.0 : 1));
    }
  }
  return image;
}

// CMYK, Lab and the like, which libtiff converts at 8 bits.
Storage read_converted_colours(TiffFile& file, const Page& page, int orientation, Input& input) {
  std::array<char, 1024> reason{};
  if (TIFFRGBAImageOK(file.get(), reason.data()) == 0) {
    throw Error("its colour model is not supported ({}); save it as RGB or grey", reason.data());
  }
  Storage image = Storage::allocate(Shape::image(DType::u8, page.width, page.height, 3));
  const Memory pixels = allocate_host(std::size_t{4} * page.width * page.height);
  // Asking for the file's own orientation leaves the rows as they are stored.
  if (TIFFReadRGBAImageOriented(file.get(), page.width, page.height,
                                reinterpret_cast<std::uint32_t*>(pixels->data), orientation,
                                1) == 0 ||
      file.lacks_pixels()) {
    throw file.failure();
  }
  const View view = image.view();
  const std::byte* from = pixels->data;
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x, from += 4) std::copy_n(from, 3, view.row(y) + 3 * x);
  }
  input.note("the colours are converted to 8-bit RGB without a colour profile");
  return image;
}

Facts facts_of(const TiffFile& file, const Page& page, DType dtype) {
  Facts facts;
  std::uint16_t extras = 0;
  const std::uint16_t* meanings = nullptr;
  TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &extras, &meanings);
  if (extras > 0 && std::min(page.samples, 4) == page.colours() + 1) {
    if (meanings[0] == EXTRASAMPLE_ASSOCALPHA) facts.alpha = Alpha::premultiplied;
    if (meanings[0] == EXTRASAMPLE_UNASSALPHA) facts.alpha = Alpha::straight;
  }
  const std::string_view description = file.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  if (description == kLinearDescription) {
    facts.colour.is_linear = true;
  } else if (dtype == DType::f32 && page.colours() == 1) {
    facts.role = Role::measurement;
  }
  std::uint32_t profile_bytes = 0;
  const void* profile = nullptr;
  TIFFGetField(file.get(), TIFFTAG_ICCPROFILE, &profile_bytes, &profile);
  facts.colour.profile = profile_from(profile, profile_bytes);
  return facts;
}

}  // namespace

Value read_tiff_page(TiffFile& file, Input& input) {
  Page page(file);
  require_decodable(file, page, input);
  if (page.photometric == PHOTOMETRIC_YCBCR && page.compression == COMPRESSION_JPEG &&
      !page.is_planar) {
    TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    page.photometric = PHOTOMETRIC_RGB;
  }
  const int orientation = file.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
  if (page.photometric > PHOTOMETRIC_PALETTE) {
    return finish_image(
        upright(read_converted_colours(file, page, orientation, input), orientation));
  }
  // A matrix can hold what an image has to scale or round.
  const bool is_f32 = page.is_float() && page.bits <= 32;
  if (input.options().kind == Kind::matrix && page.samples == 1 && !is_f32 &&
      page.photometric == PHOTOMETRIC_MINISBLACK) {
    const Shape shape = Shape::matrix(DType::f64, page.height, page.width);
    return Value(upright(read_samples(file, page, shape, 1, input), orientation),
                 {.role = Role::measurement});
  }
  Storage image = page.photometric == PHOTOMETRIC_PALETTE ? read_palette_colours(file, page, input)
                                                          : read_intensities(file, page, input);
  const Facts facts = facts_of(file, page, image.shape.dtype);
  return finish_image(upright(std::move(image), orientation), facts);
}

}  // namespace warplight::io
