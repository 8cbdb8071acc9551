#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/text/scanning.hpp"

// stb_image also reads this format, but loops for ever on some truncated files.

namespace warplight::io {
namespace {

struct HdrHeader {
  Shape shape;  // as stored
  int orientation = 1;
  Primaries primaries{};
};

// Leaves the pixels in `bytes`.
HdrHeader take_hdr_header(std::string_view& bytes) {
  Primaries primaries = kSrgbPrimaries;
  for (std::string_view line; !(line = trimmed(take_line(bytes))).empty();) {
    if (line.starts_with("FORMAT=") && !line.ends_with("rgbe")) {
      throw Error("only RGBE pixels are supported, not {}; convert the file to EXR", excerpt(line));
    }
    if (line.starts_with("PRIMARIES=")) {
      line.remove_prefix(line.find('=') + 1);
      for (double& number : primaries) number = number_from(take_word(line)).value_or(0);
    }
  }
  if (bytes.find('\n') == std::string_view::npos) throw truncated_error();
  std::string_view sizes = take_line(bytes);
  std::string axes(take_word(sizes));
  const auto rows = count_from(take_word(sizes));
  axes += take_word(sizes);
  const auto cols = count_from(take_word(sizes));
  // In the order of EXIF's orientations.
  constexpr std::string_view kAxes[] = {"-Y+X", "-Y-X", "+Y-X", "+Y+X",
                                        "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
  const auto* found = std::ranges::find(kAxes, axes);
  if (!rows || !cols || found == std::end(kAxes)) throw damaged_error("HDR", "it has no size");
  return {Shape::image(DType::f32, *cols, *rows, 3), static_cast<int>(found - kAxes) + 1,
          primaries};
}

// Fills `row` with four bytes for each pixel: three mantissas and their exponent.
void take_row(std::string_view& bytes, std::span<std::uint8_t> row) {
  const auto take = [&](std::size_t count) {
    const std::uint8_t* taken = unsigned_data(slice(bytes, 0, count));
    bytes.remove_prefix(count);
    return taken;
  };
  const std::size_t width = row.size() / 4;
  const bool has_runs = width >= 8 && width < 32768 && bytes.starts_with("\2\2") &&
                        big_endian<std::uint16_t>(bytes, 2) == width;
  if (!has_runs) {
    std::copy_n(take(row.size()), row.size(), row.begin());
    return;
  }
  take(4);
  for (std::size_t channel = 0; channel < 4; ++channel) {
    for (std::size_t x = 0; x < width;) {
      const std::size_t code = *take(1);
      const bool repeats = code > 128;
      const std::size_t count = repeats ? code - 128 : code;
      if (count == 0 || count > width - x) throw damaged_error("HDR", "a run overflows its row");
      const std::uint8_t* values = take(repeats ? 1 : count);
      for (std::size_t i = 0; i < count; ++i) row[4 * x++ + channel] = values[repeats ? 0 : i];
    }
  }
}

Value read_hdr(Input& input) {
  std::string_view bytes = input.all();
  const HdrHeader header = take_hdr_header(bytes);
  constexpr double kMostPixelsInByte = 16;
  require_plausible(1.0 * header.shape.rows * header.shape.cols, bytes.size(), kMostPixelsInByte);
  std::array<float, 256> scales{};  // An exponent of 0 means black.
  for (int exponent = 1; exponent < 256; ++exponent) {
    scales[exponent] = std::ldexp(1.0F, exponent - 136);
  }
  Storage image = Storage::allocate(header.shape);
  const View view = image.view();
  std::vector<std::uint8_t> row(std::size_t{4} * view.width);
  for (int y = 0; y < view.height; ++y) {
    take_row(bytes, row);
    float* to = view.row<float>(y);
    for (std::size_t i = 0; i < row.size(); i += 4) {
      for (int c = 0; c < 3; ++c) *to++ = static_cast<float>(row[i + c]) * scales[row[i + 3]];
    }
    input.progress((y + 1.0) / view.height);
  }
  const Profile profile =
      are_srgb(header.primaries) ? nullptr : make_profile(header.primaries, 1.0, 3);
  return finish_image(upright(std::move(image), header.orientation), {.colour = {true, profile}});
}

bool is_hdr(std::string_view head) {
  return head.starts_with("#?RADIANCE") || head.starts_with("#?RGBE");
}

}  // namespace

Format hdr_format() {
  return {.info = {.name = "Radiance HDR", .extensions = {".hdr"}},
          .recognises = is_hdr,
          .read = read_hdr};
}

}  // namespace warplight::io
