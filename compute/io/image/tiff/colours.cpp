#include "compute/io/image/pixels.hpp"
#include "compute/io/image/tiff/page.hpp"

namespace warplight::io {
namespace {

Storage read_indexed(TiffFile& file, const TiffPage& page, const Tags& tags, Input& input) {
  const Palette palette = palette_in(tags);
  if (page.bits > 16 || page.is_float() || page.is_signed() || palette.empty()) {
    throw damaged_error("TIFF", "its palette is missing");
  }
  const Shape shape = Shape::image(DType::u16, page.width, page.rows.count, 1);
  return expanded(read_samples(file, page, shape, input).view(), palette);
}

Storage read_inks(TiffFile& file, const TiffPage& page, const Facts& facts, Input& input) {
  if (page.samples > 4 + int{facts.alpha != Alpha::none}) {
    input.note("only the cyan, magenta, yellow and black channels are read");
  }
  const Shape shape = Shape::image(page.bits == 8 ? DType::u8 : DType::u16, page.width,
                                   page.rows.count, facts.alpha == Alpha::none ? 4 : 5);
  return rgb_from_inks(read_samples(file, page, shape, input).view(), facts.colour.profile, input);
}

Storage read_lab(TiffFile& file, const TiffPage& page, const Facts& facts, Input& input) {
  const Shape shape =
      Shape::image(DType::f32, page.width, page.rows.count, facts.alpha == Alpha::none ? 3 : 4);
  const Storage lab = read_samples(file, page, shape, input);
  Storage image = Storage::allocate(shape.with_dtype(page.bits == 8 ? DType::u8 : DType::u16));
  const View view = lab.view();
  const auto levels = static_cast<float>(1 << page.bits);
  const bool is_offset = page.photometric == PHOTOMETRIC_ICCLAB;
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) {
      float* pixel = view.row<float>(y) + x * view.channels;
      pixel[0] *= 100 / (is_offset ? levels * 255 / 256 : levels - 1);
      for (int c = 1; c < 3; ++c) {
        const float zero = is_offset ? levels / 2 : pixel[c] >= levels / 2 ? levels : 0;
        pixel[c] = (pixel[c] - zero) * 256 / levels;
      }
      if (view.channels == 4) image.view().set(x, y, 3, pixel[3]);
    }
  }
  srgb_from_lab(view, image.view());
  input.note("Lab is converted to sRGB");
  return image;
}

// YCbCr and rarer models, which libtiff converts at 8 bits.
Storage read_converted(TiffFile& file, const TiffPage& page, Input& input) {
  std::array<char, 1024> reason{};
  if (TIFFRGBAImageOK(file.get(), reason.data()) == 0) {
    throw Error("its colour model is not supported ({}); save it as RGB or grey", reason.data());
  }
  Storage image = Storage::allocate(Shape::image(DType::u8, page.width, page.height, 3));
  const Memory pixels = allocate_host(std::size_t{4} * page.width * page.height);
  file.forget_failure();
  // Asking for the file's own orientation leaves the rows as they are stored.
  if (TIFFReadRGBAImageOriented(
          file.get(), page.width, page.height, reinterpret_cast<std::uint32_t*>(pixels->data),
          file.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT), 1) == 0 ||
      file.has_failed()) {
    throw file.failure();
  }
  const View view = image.view();
  const std::byte* from = pixels->data;
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x, from += 4) std::copy_n(from, 3, view.row(y) + 3 * x);
  }
  if (page.photometric != PHOTOMETRIC_YCBCR) input.note("the colours are converted to 8-bit RGB");
  return image;
}

}  // namespace

Storage read_tiff_colours(TiffFile& file, const TiffPage& page, const Tags& tags, Facts& facts,
                          Input& input) {
  if (page.photometric == PHOTOMETRIC_PALETTE) return read_indexed(file, page, tags, input);
  const bool is_plain = (page.bits == 8 || page.bits == 16) && !page.is_float() &&
                        !page.is_signed() && page.samples >= page.colours();
  const bool is_lab =
      page.photometric == PHOTOMETRIC_CIELAB || page.photometric == PHOTOMETRIC_ICCLAB;
  const bool is_cmyk = page.photometric == PHOTOMETRIC_SEPARATED &&
                       file.field<std::uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK;
  Storage image = is_plain && is_cmyk  ? read_inks(file, page, facts, input)
                  : is_plain && is_lab ? read_lab(file, page, facts, input)
                                       : read_converted(file, page, input);
  if (page.photometric != PHOTOMETRIC_YCBCR) facts.colour.profile = nullptr;
  return image;
}

}  // namespace warplight::io
