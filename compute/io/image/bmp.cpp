#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/looks.hpp"
#include "compute/io/image/origin/carry.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/image/stb.hpp"

namespace warplight::io {
namespace {

constexpr std::size_t kInfoOffset = 14;
constexpr std::uint32_t kOldestInfoBytes = 12;
constexpr std::uint32_t kLatestInfoBytes = 124;

struct BmpHeader {
  std::uint32_t pixel_offset = 0;
  std::uint32_t info_bytes = 0;
  std::int64_t width = 0;
  std::int64_t height = 0;
  bool is_top_down = false;
  int bits = 0;
  bool has_runs = false;
};

BmpHeader parse_header(std::string_view bytes) {
  BmpHeader header{.pixel_offset = little_endian<std::uint32_t>(bytes, 10),
                   .info_bytes = little_endian<std::uint32_t>(bytes, kInfoOffset)};
  if (header.info_bytes == kOldestInfoBytes) {
    header.width = little_endian<std::uint16_t>(bytes, 18);
    header.height = little_endian<std::uint16_t>(bytes, 20);
    header.bits = little_endian<std::uint16_t>(bytes, 24);
    return header;
  }
  header.width = little_endian<std::int32_t>(bytes, 18);
  header.height = little_endian<std::int32_t>(bytes, 22);
  header.is_top_down = header.height < 0;
  header.height = std::abs(header.height);
  header.bits = little_endian<std::uint16_t>(bytes, 28);
  const auto compression = little_endian<std::uint32_t>(bytes, 30);
  header.has_runs =
      (compression == 1 && header.bits == 8) || (compression == 2 && header.bits == 4);
  return header;
}

Palette palette_of(std::string_view bytes, const BmpHeader& header) {
  const std::size_t offset = kInfoOffset + header.info_bytes;
  const std::size_t step = header.info_bytes == kOldestInfoBytes ? 3 : 4;
  const std::string_view entries = slice(bytes, offset, header.pixel_offset - offset);
  Palette palette(std::min(entries.size() / step, std::size_t{1} << header.bits));
  for (std::size_t i = 0; i < palette.size(); ++i)
    std::reverse_copy(&entries[step * i], &entries[step * i] + 3, palette[i].begin());
  return palette;
}

Storage unpack_indices(std::string_view bytes, const BmpHeader& header, const Shape& shape) {
  Storage image = Storage::allocate(shape);
  const View view = image.view();
  const std::int64_t stride = round_up<std::int64_t>(header.width * header.bits, 32) / 8;
  for (int y = 0; y < view.height; ++y) {
    const char* from = bytes.data() + header.pixel_offset + y * stride;
    std::uint8_t* to = view.row<std::uint8_t>(header.is_top_down ? y : view.height - 1 - y);
    for (int x = 0; x < view.width; ++x) {
      to[x] = static_cast<std::uint8_t>(header.bits == 8 ? load<std::uint8_t>(from + x)
                                                         : packed_sample(from, x, header.bits));
    }
  }
  return image;
}

// Pixels that the file skips have the index 0.
Storage decode_runs(std::string_view bytes, const BmpHeader& header, const Shape& shape) {
  Storage image = Storage::allocate(shape);
  const View view = image.view();
  std::memset(view.data, 0, view.stride * view.height);
  std::int64_t x = 0;
  std::int64_t y = 0;
  const auto put = [&](std::uint32_t index) {
    const auto row = static_cast<int>(header.is_top_down ? y : view.height - 1 - y);
    if (x < view.width) view.row<std::uint8_t>(row)[x] = static_cast<std::uint8_t>(index);
    ++x;
  };
  for (std::size_t at = header.pixel_offset; y < view.height;) {
    const int count = little_endian<std::uint8_t>(bytes, at++);
    const int code = little_endian<std::uint8_t>(bytes, at++);
    if (count > 0) {
      for (int i = 0; i < count; ++i) {
        put(packed_sample(&bytes[at - 1], i % (8 / header.bits), header.bits));
      }
    } else if (code == 0) {  // end of the row
      x = 0;
      ++y;
    } else if (code == 1) {  // end of the image
      break;
    } else if (code == 2) {  // a jump
      x += little_endian<std::uint8_t>(bytes, at++);
      y += little_endian<std::uint8_t>(bytes, at++);
    } else {
      const std::string_view indices = slice(bytes, at, round_up(code * header.bits, 16) / 8);
      for (int i = 0; i < code; ++i) put(packed_sample(indices.data(), i, header.bits));
      at += indices.size();
    }
  }
  return image;
}

Profile bmp_profile(std::string_view bytes, const BmpHeader& header) {
  const bool is_embedded = header.info_bytes == kLatestInfoBytes && slice(bytes, 70, 4) == "DEBM";
  if (!is_embedded) return nullptr;
  return profile_from(slice(bytes, kInfoOffset + little_endian<std::uint32_t>(bytes, 126),
                            little_endian<std::uint32_t>(bytes, 130)));
}

void require_all_pixels(std::string_view bytes, const BmpHeader& header, const Shape& shape) {
  if (header.has_runs) {
    // Two bytes can skip a whole row, so no ratio is a strict bound, but no real file comes near.
    require_plausible(3 * shape.bytes(), bytes.size(), 1 << 16);
    return;
  }
  if (header.bits == 0) throw Error("it holds a JPEG or PNG, or is damaged; convert it to PNG");
  const std::int64_t row_bits = header.width * header.bits;
  const auto stride = static_cast<double>(round_up<std::int64_t>(row_bits, 32)) / 8;
  require_plausible(
      header.pixel_offset + stride * (shape.rows - 1) + static_cast<double>(row_bits) / 8,
      bytes.size());
}

Value read_bmp(Input& input) {
  const std::string_view bytes = input.all();
  const BmpHeader header = parse_header(bytes);
  const Shape shape = Shape::image(DType::u8, header.width, header.height, 1);
  require_all_pixels(bytes, header, shape);
  Facts facts{.alpha = Alpha::straight, .colour = {.profile = bmp_profile(bytes, header)}};
  Origin origin;
  if (header.info_bytes != kOldestInfoBytes) {
    origin.resolution = dots_per_inch(little_endian<std::int32_t>(bytes, 38),
                                      little_endian<std::int32_t>(bytes, 42), kInchesInMetre);
  }
  Storage image;
  if (header.bits > 8) {
    image = require_from_stb(bytes, header.width, header.height, "BMP");
  } else {
    image = (header.has_runs ? decode_runs : unpack_indices)(bytes, header, shape);
    const Palette palette = palette_of(bytes, header);
    if (palette.empty()) throw damaged_error("BMP", "its palette is missing");
    if (is_ramp(palette)) {
      facts.look = shared(look_of_palette(palette, DType::u8));
    } else {
      image = expanded(image.view(), palette);
    }
  }
  return finish_photo(std::move(image), std::move(facts), std::move(origin), {});
}

// Two letters alone would also match a table whose first column is BMI.
bool is_bmp(std::string_view head) {
  return head.starts_with("BM") && head.size() >= kInfoOffset + 4 &&
         little_endian<std::uint32_t>(head, kInfoOffset) <= kLatestInfoBytes;
}

}  // namespace

Format bmp_format() {
  return {.info = {.name = "BMP", .extensions = {".bmp"}}, .recognises = is_bmp, .read = read_bmp};
}

}  // namespace warplight::io
