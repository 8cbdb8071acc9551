#include <algorithm>
#include <map>

#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/matrix/npy.hpp"
#include "compute/io/matrix/sparse.hpp"
#include "compute/io/matrix/zip.hpp"
#include "compute/io/text/encoding.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

struct Members : std::map<std::string, std::size_t> {
  explicit Members(Input& input) : archive(input) {}

  std::string read(const std::string& name) const { return archive.read(at(name)); }

  Archive archive;
};

constexpr std::size_t kLongestHeader = 1 << 17;

Error inconsistent() { return damaged_error("SciPy", "its arrays do not fit together"); }

// One of the arrays that scipy.sparse.save_npz writes.
class Component {
 public:
  Component(const Members& members, const std::string& name, Input& input) {
    if (!members.contains(name)) throw damaged_error("SciPy", fmt::format("it has no {}", name));
    input.begin_share(0.3);
    bytes_ = members.read(name);
    header_ = parse_npy_header(bytes_);
    type_ = header_.number_type().value_or(NumberType{});
    count_ = std::ssize(data()) / type_.bytes;
  }

  std::string_view data() const { return std::string_view(bytes_).substr(header_.data_offset); }
  DType dtype() const { return header_.array().type.matrix_dtype(); }
  std::int64_t count() const { return count_; }

  std::int64_t size(std::size_t axis) const {
    if (axis >= header_.sizes.size() || header_.sizes[axis] > INT32_MAX) throw inconsistent();
    return header_.sizes[axis];
  }

  Complex at(std::int64_t place) const {
    if (place < 0 || place >= count_) throw inconsistent();
    double parts[2] = {0, 0};
    widen(bytes_.data() + header_.data_offset + place * type_.bytes, type_, 1, parts);
    return {parts[0], parts[1]};
  }

  // Element [i, j] of a 2-D array, or [i, j, k] of a 3-D one.
  Complex at(std::int64_t i, std::int64_t j, std::int64_t k = 0) const {
    const std::int64_t depth = header_.sizes.size() > 2 ? size(2) : 1;
    if (1.0L * size(0) * size(1) * depth > count_ || i >= size(0)) throw inconsistent();
    return at(header_.is_column_major ? (k * size(1) + j) * size(0) + i
                                      : (i * size(1) + j) * depth + k);
  }

  std::int64_t index(std::int64_t place) const {
    const double number = at(place).real();
    if (std::isnan(number) || std::abs(number) > 0x1p62) throw inconsistent();
    return static_cast<std::int64_t>(number);
  }

 private:
  std::string bytes_;
  NpyHeader header_;
  NumberType type_;
  std::int64_t count_ = 0;
};

class SciPyReader {
 public:
  SciPyReader(const Members& members, Input& input)
      : members_(members), input_(input), values_(component("data")), entries_(values_.dtype()) {
    const Component sizes = component("shape");
    if (sizes.count() != 2) throw Error("the sparse array is not 2-D; reshape it");
    shape_ = Shape::sparse(values_.dtype(), sizes.index(0), sizes.index(1), values_.count());
    entries_.list.reserve(values_.count());
  }

  Value read() {
    std::string format(component("format").data());
    std::erase(format, '\0');  // It is in UTF-32 if it was saved as text rather than as bytes.
    if (format == "csr" || format == "csc" || format == "bsr") {
      add_compressed(format);
    } else if (format == "coo") {
      add_coordinates();
    } else if (format == "dia") {
      add_diagonals();
    } else {
      throw Error("SciPy's format {} is not known; save matrix.tocsr()", excerpt(format));
    }
    std::vector<Entries> parts;
    parts.push_back(std::move(entries_));
    return Value(assemble_sparse(shape_, std::move(parts), input_), {.role = Role::measurement});
  }

 private:
  Component component(const std::string& name) const { return {members_, name, input_}; }

  void add(std::int64_t row, std::int64_t column, Complex value) {
    if (row < 0 || row >= shape_.rows || column < 0 || column >= shape_.cols) throw inconsistent();
    entries_.add(row, column, value);
    if (entries_.list.size() % 65536 == 0) input_.progress(1);
  }

  void add_block(std::int64_t row, std::int64_t column, std::int64_t block) {
    if (column < 0 || column >= shape_.cols || block < 0 || values_.size(2) == 0)
      throw inconsistent();
    for (std::int64_t y = 0; y < values_.size(1); ++y) {
      for (std::int64_t x = 0; x < values_.size(2); ++x) {
        add(row * values_.size(1) + y, column * values_.size(2) + x, values_.at(block, y, x));
      }
    }
  }

  void add_compressed(std::string_view format) {
    const Component starts = component("indptr");
    const Component indices = component("indices");
    const bool has_blocks = format == "bsr";
    const bool by_columns = format == "csc";
    for (std::int64_t line = 0; line + 1 < starts.count(); ++line) {
      const std::int64_t end = starts.index(line + 1);
      if (end < starts.index(line)) throw inconsistent();
      for (std::int64_t k = starts.index(line); k < end; ++k) {
        const std::int64_t other = indices.index(k);
        if (has_blocks) {
          add_block(line, other, k);
        } else {
          add(by_columns ? other : line, by_columns ? line : other, values_.at(k));
        }
      }
    }
  }

  void add_coordinates() {
    const Component rows = component("row");
    const Component columns = component("col");
    for (std::int64_t k = 0; k < values_.count(); ++k) {
      add(rows.index(k), columns.index(k), values_.at(k));
    }
  }

  void add_diagonals() {
    const Component offsets = component("offsets");
    for (std::int64_t diagonal = 0; diagonal < offsets.count(); ++diagonal) {
      for (std::int64_t x = 0; x < std::min<std::int64_t>(values_.size(1), shape_.cols); ++x) {
        const std::int64_t y = x - offsets.index(diagonal);
        const Complex value = values_.at(diagonal, x);
        if (y >= 0 && y < shape_.rows && value != 0.0) add(y, x, value);
      }
    }
  }

  const Members& members_;
  Input& input_;
  Component values_;
  Entries entries_;
  Shape shape_;
};

Value read_npz(Input& input) {
  Members members(input);
  std::vector<std::string> names;
  std::string natural;  // the first array of several numbers
  input.begin_share(0);
  for (std::size_t next = 0; const std::string& member : members.archive.names()) {
    const std::size_t index = next++;
    if (!member.ends_with(".npy")) continue;
    const std::string name = valid_utf8(member.substr(0, member.size() - 4));
    members[name] = index;
    const NpyHeader header = parse_npy_header(members.archive.read(index, kLongestHeader));
    if (!header.number_type()) continue;
    names.push_back(name);
    if (natural.empty() && std::ranges::any_of(header.sizes, [](auto size) { return size > 1; })) {
      natural = name;
    }
  }
  if (members.empty()) {
    throw Error("this ZIP archive has no NumPy arrays; unpack it, or save a spreadsheet as CSV");
  }
  if (input.options().variable.empty() && members.contains("format") && members.contains("shape") &&
      members.contains("data")) {
    return SciPyReader(members, input).read();
  }
  input.begin_share(0.7);
  const std::string bytes = members.read(choose_variable(names, natural, input));
  const NpyHeader header = parse_npy_header(bytes);
  Array array = header.array();
  array.borrow(std::string_view(bytes).substr(header.data_offset));
  input.begin_share(1);
  return value_of(array, input);
}

}  // namespace

Format npz_format() {
  return {.info = {.name = "NumPy archive", .extensions = {".npz"}},
          .recognises = [](std::string_view head) { return head.starts_with("PK\3\4"); },
          .read = read_npz,
          .has_variables = true};
}

}  // namespace warplight::io
