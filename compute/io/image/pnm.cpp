#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/looks.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/text/encoding.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

void skip_gaps(std::string_view& text) {
  while (!text.empty() && (is_space(text[0]) || text[0] == '#')) {
    text.remove_prefix(text[0] == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
  }
}

std::string_view take_token(std::string_view& text, std::size_t longest = 64) {
  skip_gaps(text);
  if (text.empty()) throw truncated_error();
  std::size_t size = 0;
  while (size < std::min(text.size(), longest) && !is_space(text[size]) && text[size] != '#')
    ++size;
  const std::string_view token = text.substr(0, size);
  text.remove_prefix(size);
  return token;
}

std::int64_t whole_number(std::string_view token, const char* what, std::int64_t least,
                          std::int64_t most) {
  const std::int64_t number = count_from(token).value_or(-1);
  if (number >= least && number <= most) return number;
  throw LineError(token.data(), "{} must be a whole number from {} to {}, not {}", what, least,
                  most, excerpt(token));
}

// The character after the P that a file begins with, or 0 if it is not of this family.
char variety_in(std::string_view rest) {
  skip_gaps(rest);
  if (rest.size() < 3 || rest[0] != 'P' || !(is_space(rest[2]) || rest[2] == '#')) return 0;
  const char variety = rest[1];
  rest.remove_prefix(2);
  skip_gaps(rest);
  const bool is_known = (variety >= '1' && variety <= '6') || variety == 'f' || variety == 'F';
  // A table may have columns called P1 and P2.
  return is_known && (rest.empty() || is_digit(rest[0])) ? variety : char{0};
}

// Binary pixels can pass for text in any encoding, so the bytes as they are come first.
char variety_of(std::string_view head) {
  const char variety = variety_in(head);
  return variety != 0 ? variety : variety_in(head_text(head));
}

struct PnmHeader {
  bool is_plain = false;
  bool is_bitmap = false;  // one bit for each pixel, with 1 for black
  Shape shape;
  std::uint32_t white = 1;
  bool is_big_endian = true;
};

// Leaves in `bytes` what follows the header's last number.
PnmHeader take_header(std::string_view& bytes, char variety) {
  PnmHeader header{.is_plain = variety <= '3', .is_bitmap = variety == '1' || variety == '4'};
  take_token(bytes);
  const std::int64_t width = whole_number(take_token(bytes), "the width", 1, INT32_MAX);
  const std::int64_t height = whole_number(take_token(bytes), "the height", 1, INT32_MAX);
  DType dtype = DType::u8;
  if (variety == 'f' || variety == 'F') {
    const std::string_view scale = take_token(bytes);
    if (number_from(scale).value_or(0) == 0) {
      throw LineError(scale.data(), "the scale must be a number other than 0, not {}",
                      excerpt(scale));
    }
    header.is_big_endian = scale[0] != '-';
    dtype = DType::f32;
  } else if (!header.is_bitmap) {
    header.white = static_cast<int>(whole_number(take_token(bytes), "the maximum", 1, 65535));
    dtype = header.white > 255 ? DType::u16 : DType::u8;
  }
  const bool is_colour = variety == '3' || variety == '6' || variety == 'F';
  header.shape = Shape::image(dtype, width, height, is_colour ? 3 : 1);
  return header;
}

// `stored(y, i)` gives sample i of row y, and is called in the file's order.
template <class Stored>
Value image_of(const PnmHeader& header, Input& input, const Stored& stored) {
  Storage image = Storage::allocate(header.shape);
  const View view = image.view();
  for (int y = 0; y < view.height; ++y) {
    with_pixel_type(view.dtype, [&]<class Sample>(Sample) {
      Sample* row = view.row<Sample>(y);
      for (int i = 0; i < view.row_samples(); ++i) {
        const auto number = stored(y, i);
        row[i] = static_cast<Sample>(header.is_bitmap ? 255 * (1 - number) : number);
      }
    });
    input.progress((y + 1.0) / view.height);
  }
  if (header.is_bitmap) return finish_image(std::move(image));
  input.set_stored_integers(
      {.bits = static_cast<int>(std::bit_width(header.white)), .most = 1.0 * header.white});
  return finish_image(std::move(image), {.look = shared(look_of_depth(header.white, view.dtype))});
}

Value read_plain(std::string_view text, const PnmHeader& header, Input& input) {
  require_plausible(static_cast<double>(header.shape.samples()), text.size());
  Value image = image_of(header, input, [&](int, int) {
    return whole_number(take_token(text, header.is_bitmap ? 1 : 64), "a value", 0, header.white);
  });
  skip_gaps(text);
  if (text.starts_with('P')) {
    input.note("read only the first image in the file");
  } else if (!text.empty()) {
    throw LineError(text.data(), "there are more values than {} pixels need; correct the size",
                    size_text(header.shape));
  }
  return image;
}

Value read_floats(const char* data, const PnmHeader& header) {
  Storage image = Storage::allocate(header.shape);
  const View view = image.view();
  for (int y = view.height - 1; y >= 0; --y) {
    for (int i = 0; i < view.row_samples(); ++i, data += sizeof(float)) {
      view.row<float>(y)[i] = load<float>(data, header.is_big_endian);
    }
  }
  return finish_image(std::move(image), view.channels == 3 ? Facts{.colour = {.is_linear = true}}
                                                           : Facts{.role = Role::measurement});
}

Value read_binary(std::string_view bytes, const PnmHeader& header, Input& input) {
  const Shape& shape = header.shape;
  const std::size_t stride =
      header.is_bitmap ? divide_up(shape.cols, 8)
                       : std::size_t{1} * shape.cols * shape.channels * size_of(shape.dtype);
  const std::size_t size = stride * shape.rows;
  // One blank ends the header, unless a program on Windows made two of it.
  const std::size_t gap = bytes.starts_with("\r\n") && bytes.size() == size + 2 ? 2 : 1;
  const char* data = slice(bytes, gap, size).data();
  if (bytes.substr(gap + size).starts_with('P'))
    input.note("read only the first image in the file");
  if (shape.dtype == DType::f32) return read_floats(data, header);
  return image_of(header, input, [&](int y, std::int64_t i) -> std::uint32_t {
    const char* row = data + y * stride;
    if (header.is_bitmap) return packed_sample(row, i, 1);
    return shape.dtype == DType::u8 ? load<std::uint8_t>(row + i)
                                    : load<std::uint16_t>(row + 2 * i, true);
  });
}

Value read_pnm(Input& input) {
  const char variety = variety_of(input.head());
  std::string_view bytes = variety <= '3' ? input.text() : input.all();
  const PnmHeader header = take_header(bytes, variety);
  return header.is_plain ? read_plain(bytes, header, input) : read_binary(bytes, header, input);
}

}  // namespace

Format pnm_format() {
  return {.info = {.name = "PNM", .extensions = {".pnm", ".pbm", ".pgm", ".ppm", ".pfm"}},
          .recognises = [](std::string_view head) { return variety_of(head) != 0; },
          .read = read_pnm};
}

}  // namespace warplight::io
