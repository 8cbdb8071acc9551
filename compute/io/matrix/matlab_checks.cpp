#include "compute/io/matrix/matlab_checks.hpp"

#include <matio.h>

#include "compute/core/limits.hpp"
#include "compute/io/bytes.hpp"
#include "compute/io/inflate.hpp"
#include "compute/io/matrix/array.hpp"
#include "compute/io/matrix/sparse.hpp"

namespace warplight::io {
namespace {

constexpr std::size_t kHeaderBytes = 128;

Error malformed(std::string_view detail) { return damaged_error("MATLAB", detail); }

// Files since MATLAB 5 begin with text, a version and a byte-order mark.
bool has_header(std::string_view head) {
  if (head.size() < kHeaderBytes) return false;
  const std::string_view mark = head.substr(126, 2);
  const int version = load<std::uint16_t>(&head[124], mark == "MI");
  return (mark == "IM" || mark == "MI") && (version == 0x100 || version == 0x200);
}

// In files of MATLAB 4, each matrix begins with its type, size and name.
struct OldMatrix {
  NumberType type;
  bool is_sparse = false;
  std::uint32_t rows = 0;
  std::uint32_t cols = 0;
  std::uint64_t header_bytes = 0;
  double bytes = 0;  // with the header
};

std::optional<OldMatrix> old_matrix_at(std::string_view head) {
  using enum NumberType::Family;
  constexpr std::size_t kFixedBytes = 20;
  if (head.size() <= kFixedBytes) return std::nullopt;
  const bool is_big_endian = head[0] == 0 && head[2] != 0;
  const auto word = [&](std::size_t i) { return load<std::uint32_t>(&head[4 * i], is_big_endian); };
  const std::uint32_t code = word(0) - (is_big_endian ? 1000 : 0);
  const std::uint32_t name_bytes = word(4);
  if (code > 52 || code % 10 > 2 || word(3) > 1 || name_bytes < 2 || name_bytes > 64)
    return std::nullopt;
  constexpr NumberType kTypes[] = {{real, 8},
                                   {real, 4},
                                   {signed_integer, 4},
                                   {signed_integer, 2},
                                   {unsigned_integer, 2},
                                   {unsigned_integer, 1}};
  OldMatrix matrix{kTypes[code / 10], code % 10 == 2, word(1), word(2), kFixedBytes + name_bytes};
  matrix.type.is_big_endian = is_big_endian;
  matrix.bytes = 1.0 * matrix.type.bytes * matrix.rows * matrix.cols * (word(3) + 1) +
                 static_cast<double>(matrix.header_bytes);
  return matrix;
}

// A sparse matrix is a list of rows, columns and values, whose last item is its size.
void check_old_sparse(const OldMatrix& matrix, std::uint64_t offset, const Input& input) {
  if (matrix.rows < 1 || matrix.cols < 3 || matrix.cols > 4)
    throw malformed("a sparse matrix has no size");
  const std::uint64_t place =
      matrix.header_bytes + (std::uint64_t{2} * matrix.rows - 1) * matrix.type.bytes;
  double cols = 0;
  widen(input.read(offset + place, matrix.type.bytes).data(), matrix.type, 1, &cols);
  if (!(cols >= 0 && cols <= INT32_MAX)) throw malformed("a sparse matrix has no size");
  require_in_proportion(static_cast<std::int64_t>(cols), "columns", matrix.rows - 1);
}

void check_version_4(const Input& input) {
  for (std::uint64_t offset = 0; offset < input.size();) {
    const std::optional<OldMatrix> matrix = old_matrix_at(input.read(offset, 21));
    if (!matrix) throw malformed("a matrix has no valid header");
    require_plausible(matrix->bytes, input.size() - offset);
    if (matrix->is_sparse) check_old_sparse(*matrix, offset, input);
    offset += static_cast<std::uint64_t>(matrix->bytes);
  }
}

// The bytes of one variable in order, from the file or as they are unpacked.
class Cursor {
 public:
  Cursor(const Input& input, std::uint64_t offset) : input_(&input), position_(offset) {}
  explicit Cursor(Inflater& inflater) : inflater_(&inflater) {}

  std::uint64_t position() const { return position_; }

  // Passes over the bytes if `to` is null.
  void take(std::uint64_t count, char* to = nullptr) {
    if (input_ != nullptr && to != nullptr) input_->read(position_, to, count);
    position_ += count;
    while (inflater_ != nullptr && count > 0) {
      if (piece_.empty() && (piece_ = inflater_->next()).empty()) throw truncated_error();
      const std::size_t size = std::min(count, piece_.size());
      if (to != nullptr) to += piece_.copy(to, size);
      piece_.remove_prefix(size);
      count -= size;
    }
  }

 private:
  const Input* input_ = nullptr;
  Inflater* inflater_ = nullptr;
  std::string_view piece_;
  std::uint64_t position_ = 0;
};

// Since version 5, a file is a tree of elements, each with a type and a length.
struct Element {
  std::uint32_t type = 0;
  std::uint32_t bytes = 0;
  std::vector<std::uint32_t> words;  // the first of its content, unless it is an array
  bool is_within_tag = false;
  bool has_long_name = false;  // of an array
};

// What an array consists of: flags, sizes, a name and its data, and then any inner arrays.
struct Parts {
  std::vector<Element> plain;
  double arrays = 0;
  bool has_named_arrays = false;
};

double count_of(const Element& sizes) {
  if (sizes.type != MAT_T_INT32) throw malformed("an array has no size");
  if (sizes.words.size() < 2 || sizes.bytes != 4 * sizes.words.size()) {
    throw malformed("an array has too few or too many dimensions");
  }
  double count = 1;
  for (const std::uint32_t size : sizes.words) count = size == 0 || count == 0 ? 0 : count * size;
  return count;
}

double numbers_in(const Element& data) {
  const bool is_known = data.type >= MAT_T_INT8 && data.type <= MAT_T_UINT64;
  const std::size_t size = is_known ? Mat_SizeOf(static_cast<matio_types>(data.type)) : 0;
  if (size == 0) throw malformed("an array's numbers are of no known type");
  return std::floor(data.bytes / static_cast<double>(size));
}

// Where matio expects another form than it finds, it loses its place and takes data for lengths.
void check_parts(const Parts& parts) {
  constexpr std::size_t kFirstData = 3;
  const std::vector<Element>& plain = parts.plain;
  if (plain.size() < kFirstData || plain[0].type != MAT_T_UINT32 || plain[0].bytes != 8) {
    throw malformed("an array has no header");
  }
  const std::uint32_t kind = plain[0].words[0] & 0xff;
  if (kind == MAT_C_OPAQUE) return;  // an object, which has no size and which matio passes over
  const double count = count_of(plain[1]);
  if (plain[2].type != MAT_T_INT8) throw malformed("an array has no name");
  const std::span data = std::span(plain).subspan(kFirstData);
  const std::size_t halves = (plain[0].words[0] & MAT_F_COMPLEX) != 0 ? 2 : 1;
  bool is_whole = true;
  if (kind == MAT_C_CELL || kind == MAT_C_FUNCTION) {
    is_whole = data.empty() && parts.arrays == count;
  } else if (kind == MAT_C_STRUCT) {
    // The length of a field's name, and then the names.
    if (data.size() != 2 || data[0].type != MAT_T_INT32 || data[0].bytes != 4 ||
        !data[0].is_within_tag || data[1].type != MAT_T_INT8 || parts.has_named_arrays)
      throw malformed("a struct has no valid field names");
    const std::uint32_t length = data[0].words[0];
    const std::uint32_t fields = length == 0 ? 0 : data[1].bytes / length;
    is_whole =
        fields * length == data[1].bytes && parts.arrays == (fields == 0 ? 0 : count * fields);
  } else if (kind == MAT_C_CHAR) {
    constexpr double kMostBlanks = 1 << 16;  // MATLAB may store no bytes for a text of blanks.
    is_whole = parts.arrays == 0 &&
               count <= std::max<double>(data.empty() ? 0 : data[0].bytes, kMostBlanks);
  } else if (kind == MAT_C_SPARSE) {
    // Rows, the columns' starts, and values.
    is_whole = parts.arrays == 0 && data.size() >= 2 && plain[1].words.size() == 2 &&
               numbers_in(data[1]) > plain[1].words[1];
  } else if (kind >= MAT_C_DOUBLE && kind <= MAT_C_UINT64) {
    const auto is_full = [&](const Element& half) { return numbers_in(half) >= count; };
    is_whole = count == 0 || (parts.arrays == 0 && data.size() >= halves &&
                              std::ranges::all_of(data.first(halves), is_full));
  } else if (kind != MAT_C_OBJECT) {
    throw malformed("an array is of no known class");
  }
  if (!is_whole) throw malformed("an array does not hold what its size claims");
}

class Walker {
 public:
  Walker(Cursor& cursor, bool is_big_endian) : cursor_(cursor), is_big_endian_(is_big_endian) {}

  // Takes an element that must end by `end`, and checks it if it is an array.
  Element take_element(std::uint64_t end, int depth) {
    constexpr std::uint32_t kMostWords = 64;
    Element element{.type = take_word(), .bytes = take_word()};
    // Up to four bytes fit in the second word, and their number is then beside the type.
    if (const std::uint32_t bytes = element.type >> 16; bytes != 0) {
      element = {element.type & 0xffff, bytes, {element.bytes}, true};
      if (bytes > 4 || element.type == MAT_T_MATRIX) throw malformed("an element has no valid tag");
      return element;
    }
    const std::uint64_t start = cursor_.position();
    if (start + element.bytes > end) throw malformed("an element runs past the end of its array");
    if (element.type != MAT_T_MATRIX) {
      element.words.resize(std::min(element.bytes / 4, kMostWords));
      for (std::uint32_t& word : element.words) word = take_word();
    } else if (element.bytes > 0 || depth == 0) {
      const Parts parts = take_parts(start + element.bytes, depth);
      check_parts(parts);
      element.has_long_name = parts.plain[2].bytes > 0 && !parts.plain[2].is_within_tag;
    }
    if (depth > 0) {
      cursor_.take(std::min(start + round_up<std::uint64_t>(element.bytes, 8), end) -
                   cursor_.position());
    }
    return element;
  }

 private:
  std::uint32_t take_word() {
    std::array<char, 4> bytes{};
    cursor_.take(bytes.size(), bytes.data());
    return load<std::uint32_t>(bytes.data(), is_big_endian_);
  }

  Parts take_parts(std::uint64_t end, int depth) {
    constexpr std::size_t kMostPlain = 8;
    require_matlab_depth(depth);
    Parts parts;
    while (cursor_.position() + 8 <= end) {
      Element element = take_element(end, depth + 1);
      if (element.type == MAT_T_MATRIX) {
        ++parts.arrays;
        parts.has_named_arrays |= element.has_long_name;
      } else if (parts.arrays == 0 && parts.plain.size() < kMostPlain) {
        parts.plain.push_back(std::move(element));
      } else {
        throw malformed("an array has parts that do not belong to it");
      }
    }
    return parts;
  }

  Cursor& cursor_;
  bool is_big_endian_;
};

// Returns the unpacked size.
std::uint64_t check_packed(std::string_view packed, bool is_big_endian, Input& input) {
  Inflater inflater(packed, Wrapping::zlib, input);
  Cursor cursor(inflater);
  const Element variable = Walker(cursor, is_big_endian).take_element(UINT64_MAX, 0);
  if (variable.type != MAT_T_MATRIX) throw malformed("a variable is not an array");
  while (!inflater.next().empty()) continue;  // The checksum comes last.
  return cursor.position();
}

}  // namespace

bool is_matlab(std::string_view head) {
  return has_header(head) || head.starts_with("MATLAB 5.0 MAT") || old_matrix_at(head).has_value();
}

bool is_matlab_hdf5(std::string_view head) {
  return has_header(head) && load<std::uint16_t>(&head[124], head[126] == 'M') == 0x200;
}

void require_matlab_depth(int depth) {
  if (depth <= limits::kMaxNesting) return;
  throw Error("its structs or cells are nested more than {} deep; save the array by itself",
              limits::kMaxNesting);
}

double check_matlab(Input& input) {
  const std::string head = input.head();
  const auto size = static_cast<double>(input.size());
  if (!has_header(head)) {
    if (head.starts_with("MATLAB") && head.size() < kHeaderBytes) throw truncated_error();
    check_version_4(input);
    return size;
  }
  const bool is_big_endian = head[126] == 'M';
  double unpacked = 0;
  for (std::uint64_t offset = kHeaderBytes; offset < input.size();) {
    const std::string tag = input.read(offset, 8);
    const std::uint64_t bytes = load<std::uint32_t>(&tag[4], is_big_endian);
    const std::uint64_t end = offset + tag.size() + bytes;
    if (end > input.size()) throw truncated_error();
    if (load<std::uint32_t>(tag.data(), is_big_endian) == MAT_T_COMPRESSED) {
      input.begin_stage(0.4 * static_cast<double>(offset) / size,
                        0.4 * static_cast<double>(end) / size);
      unpacked +=
          static_cast<double>(check_packed(input.read(end - bytes, bytes), is_big_endian, input));
    } else {
      Cursor cursor(input, offset);
      Walker(cursor, is_big_endian).take_element(end, 0);
    }
    offset = end;
  }
  input.begin_share(0.3);
  return size + unpacked;
}

}  // namespace warplight::io
