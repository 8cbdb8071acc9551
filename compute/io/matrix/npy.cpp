#include "compute/io/matrix/npy.hpp"

#include <fmt/format.h>

#include "compute/core/facts/column.hpp"
#include "compute/core/text/text.hpp"
#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

constexpr std::string_view kSignature = "\x93NUMPY";

// The header is a Python dictionary. This is its text from the value of `key` on.
std::string_view from_value_of(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  const std::string_view rest =
      colon == std::string_view::npos ? "" : trimmed(dictionary.substr(colon + 1));
  if (rest.empty()) throw damaged_error("NumPy", fmt::format("its header has no {}", key));
  return rest;
}

std::vector<std::int64_t> parse_shape(std::string_view tuple) {
  const auto malformed = [] { return damaged_error("NumPy", "its shape is not a list of sizes"); };
  const std::size_t end = tuple.find(')');
  if (!tuple.starts_with('(') || end == std::string_view::npos) throw malformed();
  std::vector<std::int64_t> sizes;
  for (const std::string& item : split(tuple.substr(1, end - 1), ',')) {
    std::string_view digits = trimmed(item);
    if (digits.empty()) continue;
    if (digits.ends_with('L')) digits.remove_suffix(1);  // Python 2's long integers
    const std::optional<std::int64_t> size = count_from(digits);
    if (!size) throw malformed();
    sizes.push_back(*size);
  }
  return sizes;
}

Stack open_npy(Input& input) {
  const NpyHeader header =
      parse_npy_header(input.read(0, std::min(input.size(), kLongestNpyHeader)));
  Array array = header.array();
  array.point_at(input, header.data_offset);
  return stack_of(array, input);
}

/// Says how to get back what an array has no place for.
void note_lost_axes(const Value& value, Output& output) {
  const Shape& shape = value.shape();
  const std::vector<int> extents = shape.extents();
  if (usual_axes(std::vector<std::int64_t>(extents.begin(), extents.end())) != shape.axes())
    output.note(
        fmt::format("an array does not name its axes; read it with --axes {}", shape.axes()));
  if (value.facts().placement.spacing)
    output.note("the spacing is left out; .tif and .nii keep it");
}

void write_npy(const Value& value, Output& output) {
  constexpr const char* kTypes[] = {"|u1", "<u2", "<i4", "<f4", "<f8", "<c8", "<c16"};
  if (value.shape().kind == Kind::table) {
    for (const Column& column : *value.facts().columns) {
      if (const std::optional<std::string> reason = why_not_numbers(column))
        throw Error("{}, and this would be an array of f64; use .csv, or drop the column", *reason);
    }
    output.note("the column names are left out; .csv keeps them");
  }
  if (value.facts().rows.labels) output.note("the row labels are left out; .csv keeps them");
  note_lost_axes(value, output);
  const Shape& shape = value.shape();
  std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}",
                  kTypes[static_cast<int>(shape.dtype)], fmt::join(shape.extents(), ", "));
  constexpr std::size_t kPrefixBytes = 10;
  header.resize(round_up<std::size_t>(kPrefixBytes + header.size() + 1, 64) - kPrefixBytes, ' ');
  header.back() = '\n';
  const auto header_bytes = static_cast<std::uint16_t>(header.size());
  output.write(kSignature);
  output.write("\1\0", 2);
  output.write(&header_bytes, sizeof header_bytes);
  output.write(header);
  output.each_slab(value, [&](const Tile&, const ConstStorage& slab) {
    const ConstView view = slab.view();
    for (int y = 0; y < view.height; ++y) output.write(view.row(y), row_bytes(view));
  });
}

}  // namespace

std::optional<NumberType> NpyHeader::number_type() const {
  using Family = NumberType::Family;
  std::string_view code = type;
  const bool is_big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (code.empty()) return std::nullopt;
  const std::int64_t count = count_from(code.substr(1)).value_or(0);
  if (count > 32 || !std::has_single_bit(static_cast<unsigned>(count))) return std::nullopt;
  const auto of = [&](Family family) {
    return NumberType{family, static_cast<int>(count), is_big_endian};
  };
  if (code == "b1")
    return NumberType{.family = Family::unsigned_integer, .bytes = 1, .is_boolean = true};
  if (code[0] == 'i' && count <= 8) return of(Family::signed_integer);
  if (code[0] == 'u' && count <= 8) return of(Family::unsigned_integer);
  if (code[0] == 'f' && count >= 2 && count <= 16) return of(Family::real);
  if (code[0] == 'c' && count >= 8) return of(Family::complex);
  return std::nullopt;
}

Array NpyHeader::array() const {
  const std::optional<NumberType> numbers = number_type();
  if (!numbers) {
    throw Error("the array holds {} rather than plain numbers; convert it with astype(float)",
                excerpt(type));
  }
  return {.type = *numbers, .sizes = sizes, .is_column_major = is_column_major};
}

NpyHeader parse_npy_header(std::string_view bytes) {
  if (!bytes.starts_with(kSignature)) throw damaged_error("NumPy", "an array has no signature");
  const int version = little_endian<std::uint8_t>(bytes, 6);
  if (version < 1 || version > 3) {
    throw Error("version {} of the .npy format is not known; save it in version 1", version);
  }
  const std::size_t start = version == 1 ? 10 : 12;
  const std::size_t size = version == 1 ? little_endian<std::uint16_t>(bytes, 8)
                                        : little_endian<std::uint32_t>(bytes, 8);
  const std::string_view dictionary = slice(bytes, start, size);
  const std::string_view type = from_value_of(dictionary, "descr");
  return {
      .type = std::string(type[0] == '[' ? "records" : type.substr(1, type.find(type[0], 1) - 1)),
      .sizes = parse_shape(from_value_of(dictionary, "shape")),
      .is_column_major = from_value_of(dictionary, "fortran_order").starts_with("True"),
      .data_offset = start + size};
}

Format npy_format() {
  return {.info = {.name = "NumPy",
                   .extensions = {".npy"},
                   .writable = {Kind::image, Kind::matrix, Kind::table},
                   .holds_stacks = true},
          .recognises = [](std::string_view head) { return head.starts_with(kSignature); },
          .open_stack = open_npy,
          .write = write_npy};
}

}  // namespace warplight::io
