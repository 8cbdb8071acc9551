#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/image/stb.hpp"

namespace warplight::io {
namespace {

struct TgaHeader {
  static constexpr std::size_t kBytes = 18;

  explicit TgaHeader(std::string_view bytes)
      : comment_bytes(little_endian<std::uint8_t>(bytes, 0)),
        palettes(little_endian<std::uint8_t>(bytes, 1)),
        type(little_endian<std::uint8_t>(bytes, 2)),
        palette_size(little_endian<std::uint16_t>(bytes, 5)),
        palette_bits(little_endian<std::uint8_t>(bytes, 7)),
        width(little_endian<std::uint16_t>(bytes, 12)),
        height(little_endian<std::uint16_t>(bytes, 14)),
        bits(little_endian<std::uint8_t>(bytes, 16)),
        descriptor(little_endian<std::uint8_t>(bytes, 17)) {}

  bool has_runs() const { return (type & 8) != 0; }
  bool starts_on_right() const { return (descriptor & 16) != 0; }

  int comment_bytes;
  int palettes;
  int type;
  int palette_size;
  int palette_bits;
  int width;
  int height;
  int bits;
  int descriptor;
};

// TGA has no signature, but few other files have a valid value in every field.
bool is_tga(std::string_view head) {
  if (head.size() < TgaHeader::kBytes) return false;
  const TgaHeader header(head);
  const int kind = header.type & ~8;
  const bool palette_fits = kind == 1 ? header.palettes == 1 && header.palette_size > 0
                                      : header.palettes == 0 && header.palette_size == 0;
  const bool bits_fit = header.bits == 15 || (header.bits % 8 == 0 && header.bits <= 32);
  return kind >= 1 && kind <= 3 && palette_fits && header.bits > 0 && bits_fit &&
         header.width > 0 && header.height > 0 && header.descriptor < 64;
}

void require_all_packets(std::string_view bytes, const TgaHeader& header) {
  const int pixel_bytes = divide_up(header.bits, 8);
  std::uint64_t end = TgaHeader::kBytes + header.comment_bytes +
                      header.palette_size * divide_up(header.palette_bits, 8);
  for (std::int64_t due = std::int64_t{header.width} * header.height; due > 0;) {
    const int packet = header.has_runs() ? little_endian<std::uint8_t>(bytes, end++) : 0;
    const std::int64_t count = header.has_runs() ? (packet & 127) + 1 : due;
    end += (packet >= 128 ? 1 : count) * pixel_bytes;
    due -= count;
  }
  if (end > bytes.size()) throw truncated_error();
}

Value read_tga(Input& input) {
  const std::string_view bytes = input.all();
  const TgaHeader header(bytes);
  require_all_packets(bytes, header);
  Storage image = require_from_stb(bytes, header.width, header.height, "TGA");
  return finish_image(upright(std::move(image), header.starts_on_right() ? 2 : 1));
}

}  // namespace

Format tga_format() {
  return {.info = {.name = "TGA", .extensions = {".tga"}}, .recognises = is_tga, .read = read_tga};
}

}  // namespace warplight::io
