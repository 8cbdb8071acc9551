#include <png.h>
#include <zlib.h>

#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/fit.hpp"
#include "compute/io/image/long_jump.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/image/png/chunks.hpp"
#include "compute/io/image/statement.hpp"
#include "compute/io/image/stb.hpp"
#include "compute/io/inflate.hpp"

namespace warplight::io {
namespace {

constexpr int kLongestPngSide = PNG_UINT_31_MAX;

Shape shape_of(const PngChunks& chunks) {
  if (chunks.header.size() != 13) throw damaged_error("PNG", "it has no header");
  const int bits = big_endian<std::uint8_t>(chunks.header, 8);
  const int type = big_endian<std::uint8_t>(chunks.header, 9);
  if (bits > 16 || !std::has_single_bit(1U * bits)) {
    throw damaged_error("PNG", fmt::format("its samples have {} bits", bits));
  }
  const int colours = (type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1;
  const bool has_alpha = (type & PNG_COLOR_MASK_ALPHA) != 0;
  const Shape shape =
      Shape::image(bits == 16 ? DType::u16 : DType::u8, big_endian<std::uint32_t>(chunks.header, 0),
                   big_endian<std::uint32_t>(chunks.header, 4),
                   colours + int{has_alpha || chunks.has_transparency});
  const int stored = type == PNG_COLOR_TYPE_PALETTE ? 1 : colours + int{has_alpha};
  require_plausible(bits / 8.0 * stored * shape.cols * shape.rows, chunks.pixel_bytes,
                    kMostDeflateRatio);
  return shape;
}

// libpng's state for one read or one write.
class PngCodec {
 public:
  enum class Mode : std::uint8_t { read, write };

  explicit PngCodec(Mode mode) : mode_(mode) {
    const auto create = mode == Mode::read ? png_create_read_struct : png_create_write_struct;
    png = create(PNG_LIBPNG_VER_STRING, &jump, fail, [](png_structp, png_const_charp) {});
    if (png == nullptr) throw std::bad_alloc();
    info = png_create_info_struct(png);
    png_set_user_limits(png, kLongestPngSide, kLongestPngSide);
    png_set_benign_errors(png, 1);
  }
  ~PngCodec() {
    if (mode_ == Mode::read) {
      png_destroy_read_struct(&png, &info, nullptr);
    } else {
      png_destroy_write_struct(&png, &info);
    }
  }
  PngCodec(const PngCodec&) = delete;
  PngCodec& operator=(const PngCodec&) = delete;

  LongJump jump;
  png_structp png = nullptr;
  png_infop info = nullptr;

 private:
  static void fail(png_structp png, png_const_charp reason) {
    static_cast<LongJump*>(png_get_error_ptr(png))->fail(reason);
  }

  Mode mode_;
};

Storage decode_with_libpng(std::string_view bytes, const Shape& shape, bool keeps_indices,
                           Input& input) {
  Storage image = Storage::allocate(shape);
  const View view = image.view();
  PngCodec codec(PngCodec::Mode::read);
  png_set_read_fn(codec.png, &bytes, [](png_structp png, png_bytep to, std::size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (rest.size() < count) png_error(png, "it ends early");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(to), count));
  });
  const bool decoded = codec.jump.attempt([&] {
    png_read_info(codec.png, codec.info);
    (keeps_indices ? png_set_packing : png_set_expand)(codec.png);
    png_set_swap(codec.png);
    const int passes = png_set_interlace_handling(codec.png);
    png_read_update_info(codec.png, codec.info);
    if (png_get_rowbytes(codec.png, codec.info) != row_bytes(view)) {
      png_error(codec.png, "its chunks contradict each other");
    }
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < view.height; ++y) {
        png_read_row(codec.png, view.row<png_byte>(y), nullptr);
        input.progress((pass + (y + 1.0) / view.height) / passes);
      }
    }
  });
  if (!decoded) throw damaged_error("PNG", codec.jump.reason());
  return image;
}

Value read_png(Input& input) {
  const std::string_view bytes = input.all();
  input.begin_share(0);
  PngChunks chunks = read_png_chunks(bytes, input);
  Shape shape = shape_of(chunks);
  Facts facts{.alpha = Alpha::straight,
              .colour = {.profile = png_profile(chunks, shape.channels < 3 ? 1 : 3, input)}};
  const ExifAdvice advice = read_exif(chunks.exif, chunks.origin, input);
  const bool is_indexed = chunks.header[9] == PNG_COLOR_TYPE_PALETTE && !chunks.has_transparency;
  const auto statement =
      statement_in(chunks.statement, shape.cols, shape.rows, is_indexed ? 1 : shape.channels);
  // Another program may have chosen a palette of its own for our grey, and kept the statement.
  const bool is_ours = statement && statement->facts.look &&
                       !statement->facts.look->palette.empty() &&
                       colours_of_bytes(*statement->facts.look) == chunks.palette;
  const bool keeps_indices = is_indexed && (is_ours || is_ramp(chunks.palette));
  if (keeps_indices) {
    shape.channels = 1;
    facts.look = shared(look_of_palette(chunks.palette, DType::u8));
  }
  if (statement && (!is_indexed || is_ours)) statement->apply_to(facts, input);
  input.begin_share(1);
  std::optional<Storage> image = keeps_indices ? std::nullopt : decode_with_stb(bytes, shape);
  // libpng has no limit on size, and says more exactly what is wrong with a bad file.
  if (!image) image = decode_with_libpng(bytes, shape, keeps_indices, input);
  return finish_photo(*std::move(image), std::move(facts), std::move(chunks.origin), advice);
}

void write_png(const Value& value, Output& output) {
  constexpr int kTypes[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                            PNG_COLOR_TYPE_RGB_ALPHA};
  const Value image = fit_to({.name = "PNG",
                              .deepest = DType::u16,
                              .has_statement = true,
                              .longest_side = kLongestPngSide},
                             value, output);
  const ConstView view = image.host().view();
  const Look* look = image.facts().look.get();
  const bool is_indexed =
      view.dtype == DType::u8 && view.channels == 1 && look != nullptr && !look->palette.empty();
  const Palette palette = is_indexed ? colours_of_bytes(*look) : Palette();
  const std::string_view profile = is_indexed ? "" : profile_bytes(image);
  const std::vector<PngChunk> chunks = png_chunks_for(image, output);
  PngCodec codec(PngCodec::Mode::write);
  png_set_write_fn(
      codec.png, &output,
      [](png_structp png, png_bytep data, std::size_t count) {
        static_cast<Output*>(png_get_io_ptr(png))->write(data, count);
      },
      [](png_structp) {});
  const bool encoded = codec.jump.attempt([&] {
    png_set_IHDR(codec.png, codec.info, view.width, view.height, 8 * size_of(view.dtype),
                 is_indexed ? PNG_COLOR_TYPE_PALETTE : kTypes[view.channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (is_indexed) {
      png_set_PLTE(codec.png, codec.info, reinterpret_cast<png_const_colorp>(palette.data()), 256);
    }
    if (!profile.empty()) {
      png_set_option(codec.png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
      png_set_iCCP(codec.png, codec.info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                   unsigned_data(profile), static_cast<png_uint_32>(profile.size()));
    }
    // Searching for long matches takes most of deflate's time and finds few in a photograph.
    png_set_compression_level(codec.png, Z_BEST_SPEED);
    png_set_compression_strategy(codec.png, Z_RLE);
    png_set_filter(codec.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_write_info(codec.png, codec.info);
    for (const PngChunk& chunk : chunks) {
      png_write_chunk(codec.png, unsigned_data(chunk.type), unsigned_data(chunk.data),
                      chunk.data.size());
    }
    png_set_swap(codec.png);
    for (int y = 0; y < view.height; ++y) png_write_row(codec.png, view.row<png_byte>(y));
    png_write_end(codec.png, nullptr);
  });
  if (!encoded) throw Error("cannot encode it as PNG: {}", codec.jump.reason());
  if (!profile.empty() && png_get_valid(codec.png, codec.info, PNG_INFO_iCCP) == 0) {
    output.note("the ICC profile is left out, because it is not valid in a PNG");
  }
}

}  // namespace

Format png_format() {
  return {.info = {.name = "PNG", .extensions = {".png"}, .writable = {Kind::image, Kind::matrix}},
          .recognises = [](std::string_view head) { return head.starts_with(kPngSignature); },
          .read = read_png,
          .write = write_png};
}

}  // namespace warplight::io
