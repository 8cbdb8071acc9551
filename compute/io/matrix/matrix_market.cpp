#include <algorithm>
#include <map>

#include "compute/core/text/text.hpp"
#include "compute/io/format.hpp"
#include "compute/io/matrix/sparse.hpp"
#include "compute/io/text/encoding.hpp"
#include "compute/io/text/printing.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

enum class Symmetry : std::uint8_t { general, symmetric, skew, hermitian };

struct Header {
  bool is_sparse = true;
  int parts = 1;  // numbers in a value: 0 in a pattern, 2 if complex
  Symmetry symmetry = Symmetry::general;
  Shape shape;
  std::int64_t entries = 0;  // lines of data that are due
  const char* size_line = nullptr;

  Complex mirror(Complex value) const {
    if (symmetry == Symmetry::skew) return -value;
    return symmetry == Symmetry::hermitian ? std::conj(value) : value;
  }
};

bool starts_comment(char c) { return c == '%' || c == '#'; }

// Removes what precedes the banner's words. False if there is no banner.
bool take_banner_mark(std::string_view& text) {
  constexpr std::string_view kMark = "matrixmarket";
  while (!(text = trimmed(text)).empty() && starts_comment(text[0])) {
    text.remove_prefix(std::min(text.find_first_not_of("% "), text.size()));
    if (lower_case(text.substr(0, kMark.size())) == kMark) {
      text.remove_prefix(kMark.size());
      return true;
    }
    take_line(text);
  }
  return false;
}

int take_choice(std::string_view& banner, const std::vector<std::string>& choices) {
  const std::string_view word = take_word(banner);
  const auto found = std::ranges::find(choices, lower_case(word));
  if (found != choices.end()) return static_cast<int>(found - choices.begin());
  throw LineError(word.data(), "the banner has {} where it needs {}",
                  word.empty() ? "nothing" : excerpt(word), list_text(choices));
}

void parse_sizes(std::string_view line, Header& header) {
  header.size_line = line.data();
  std::string_view rest = line.substr(0, line.find_first_of("%#"));
  const auto rows = count_from(take_word(rest));
  const auto cols = count_from(take_word(rest));
  const auto entries = header.is_sparse ? count_from(take_word(rest)) : 0;
  if (!rows || !cols || !entries || !take_word(rest).empty()) {
    throw LineError(line.data(), "expected the number of {}, but found {}",
                    header.is_sparse ? "rows, columns and entries" : "rows and columns",
                    excerpt(line));
  }
  if (header.symmetry != Symmetry::general && *rows != *cols) {
    throw LineError(line.data(), "a {}×{} matrix has no symmetry; say \"general\" in the banner",
                    *rows, *cols);
  }
  const DType dtype = header.parts == 2 ? DType::c128 : DType::f64;
  header.shape = header.is_sparse ? Shape::sparse(dtype, *rows, *cols, *entries)
                                  : Shape::matrix(dtype, *rows, *cols);
  header.entries = header.shape.samples();
  if (!header.is_sparse && header.symmetry != Symmetry::general) {
    header.entries = *rows * (*rows + (header.symmetry == Symmetry::skew ? -1 : 1)) / 2;
  }
}

// Leaves the lines of data in `text`.
Header take_header(std::string_view& text) {
  take_banner_mark(text);
  std::string_view banner = take_line(text);
  Header header;
  take_choice(banner, {"matrix"});
  header.is_sparse = take_choice(banner, {"coordinate", "array"}) == 0;
  constexpr int kParts[] = {1, 1, 1, 1, 2, 0};
  std::vector<std::string> fields = {"real", "double", "integer", "unsigned-integer", "complex"};
  if (header.is_sparse) fields.emplace_back("pattern");
  header.parts = kParts[take_choice(banner, fields)];
  header.symmetry = static_cast<Symmetry>(
      take_choice(banner, {"general", "symmetric", "skew-symmetric", "hermitian"}));
  while (!text.empty()) {
    const std::string_view line = trimmed(take_line(text));
    if (line.empty() || starts_comment(line[0])) continue;
    parse_sizes(line, header);
    return header;
  }
  throw truncated_error();
}

// Walks through lines of numbers in one pass, because this is where the time goes.
class Scanner {
 public:
  Scanner(std::string_view text, const Header& header)
      : at_(text.data()), end_(text.data() + text.size()), header_(header) {}

  // Moves to the next entry, past blank lines and comments. False at the end.
  bool find_entry() {
    while (at_ < end_ && (is_space(*at_) || starts_comment(*at_))) {
      at_ = starts_comment(*at_) ? std::find(at_, end_, '\n') : at_ + 1;
    }
    entry_ = at_;
    return at_ < end_;
  }

  const char* entry() const { return entry_; }

  // Returns it counted from 0.
  std::int64_t take_index(int count, const char* noun) {
    skip_blanks();
    const char* start = at_;
    std::int64_t index = 0;
    for (; at_ < end_ && is_digit(*at_) && index <= count; ++at_) index = index * 10 + (*at_ - '0');
    if (index >= 1 && index <= count && is_at_gap()) return index - 1;
    // MATLAB and NumPy print indices as 1.0e+00 unless they are told otherwise.
    at_ = start;
    const double number = take_number();
    if (number >= 1 && number <= count && number == std::trunc(number)) {
      return static_cast<std::int64_t>(number) - 1;
    }
    throw LineError(entry_, "there is no {} {}; {}s are numbered from 1 to {}", noun,
                    std::string_view(start, at_), noun, count);
  }

  Complex take_value() {
    if (header_.parts == 0) return 1;
    const double real = take_number();
    return {real, header_.parts == 2 ? take_number() : 0};
  }

  // Some published patterns still list values. Returns whether this entry does.
  bool skip_value() {
    skip_blanks();
    if (is_at_line_end()) return false;
    take_number();
    return true;
  }

  void end_entry() {
    skip_blanks();
    if (!is_at_line_end()) fail_count("many");
  }

 private:
  bool is_at_gap() const { return at_ == end_ || is_space(*at_) || starts_comment(*at_); }
  bool is_at_line_end() const { return at_ == end_ || *at_ == '\n' || starts_comment(*at_); }

  void skip_blanks() {
    while (at_ < end_ && is_blank(*at_)) ++at_;
  }

  double take_number() {
    skip_blanks();
    if (is_at_line_end()) fail_count("few");
    std::string_view rest(at_, end_);
    double number = 0;
    at_ = scan_number(at_, end_, number);
    if (at_ != nullptr && is_at_gap()) return number;
    const std::string_view word = take_word(rest);
    throw LineError(entry_, "{} is not a number{}", excerpt(word),
                    word.find(',') == std::string_view::npos
                        ? ""
                        : "; use a decimal point, and spaces between numbers");
  }

  [[noreturn]] void fail_count(const char* word) const {
    constexpr const char* kValues[] = {"no value", "a value", "a real and an imaginary part"};
    throw LineError(entry_, "too {} numbers; by the banner, each line has {}{}", word,
                    header_.is_sparse ? "a row, a column and " : "", kValues[header_.parts]);
  }

  const char* at_;
  const char* end_;
  const char* entry_ = nullptr;
  const Header& header_;
};

void require_count(const Header& header, std::int64_t count) {
  if (count == header.entries) return;
  throw LineError(header.size_line, "{} entries are announced, but {} follow; {}", header.entries,
                  count,
                  count < header.entries ? "the file is truncated, or this line is wrong"
                                         : "correct this line");
}

struct EntryCount {
  std::int64_t entries = 0;
  bool has_upper = false;
  bool has_lower = false;
  bool has_unused_values = false;
};

EntryCount parse_coordinates(std::string_view piece, const Header& header, Entries& result) {
  const bool is_mirrored = header.symmetry != Symmetry::general;
  Entries entries(header.shape.dtype);
  entries.list.reserve((std::ranges::count(piece, '\n') + 1) * (is_mirrored ? 2 : 1));
  EntryCount seen;
  for (Scanner scanner(piece, header); scanner.find_entry(); ++seen.entries) {
    const std::int64_t row = scanner.take_index(header.shape.rows, "row");
    const std::int64_t column = scanner.take_index(header.shape.cols, "column");
    const Complex value = scanner.take_value();
    if (header.parts == 0) seen.has_unused_values |= scanner.skip_value();
    scanner.end_entry();
    entries.add(row, column, value);
    if (is_mirrored && row != column) {
      entries.add(column, row, header.mirror(value));
      (row < column ? seen.has_upper : seen.has_lower) = true;
    } else if (header.symmetry == Symmetry::skew && value != 0.0) {
      throw LineError(scanner.entry(), "a skew-symmetric matrix has only zeros on its diagonal");
    }
  }
  result = std::move(entries);
  return seen;
}

// With a symmetry, a file should list one of each two opposite entries. Some list both, and
// mirroring those would double them.
Entries entries_from_both_sides(std::span<const std::string_view> pieces, const Header& header,
                                Input& input) {
  std::map<std::pair<std::int64_t, std::int64_t>, std::pair<Complex, const char*>> listed;
  for (const std::string_view piece : pieces) {
    for (Scanner scanner(piece, header); scanner.find_entry();) {
      const std::int64_t row = scanner.take_index(header.shape.rows, "row");
      auto& [sum, line] = listed[{row, scanner.take_index(header.shape.cols, "column")}];
      sum += scanner.take_value();
      line = scanner.entry();
      if (header.parts == 0) scanner.skip_value();
    }
    input.progress(1);
  }
  Entries entries(header.shape.dtype);
  for (const auto& [place, entry] : listed) {
    const auto& [row, column] = place;
    entries.add(row, column, entry.first);
    const auto opposite = listed.find({column, row});
    if (opposite == listed.end()) {
      entries.add(column, row, header.mirror(entry.first));
    } else if (row > column && opposite->second.first != header.mirror(entry.first)) {
      throw LineError(entry.second,
                      "this entry and its opposite on line {} break the banner's symmetry; say "
                      "\"general\" there, or remove one",
                      input.line_of(opposite->second.second));
    }
  }
  return entries;
}

Storage read_coordinates(std::span<const std::string_view> pieces, const Header& header,
                         Input& input) {
  std::vector<Entries> parts(pieces.size());
  std::vector<EntryCount> counts(pieces.size());
  in_parallel(input, pieces.size(),
              [&](std::size_t i) { counts[i] = parse_coordinates(pieces[i], header, parts[i]); });
  std::int64_t count = 0;
  for (const EntryCount& seen : counts) count += seen.entries;
  require_count(header, count);
  if (std::ranges::any_of(counts, &EntryCount::has_upper) &&
      std::ranges::any_of(counts, &EntryCount::has_lower)) {
    parts.clear();
    parts.push_back(entries_from_both_sides(pieces, header, input));
  }
  if (std::ranges::any_of(counts, &EntryCount::has_unused_values)) {
    input.note("the banner says \"pattern\", so entries are 1; say \"real\" to read their values");
  }
  return assemble_sparse(header.shape, std::move(parts), input);
}

template <class Element>
Storage read_array(std::span<const std::string_view> pieces, const Header& header, Input& input) {
  const auto narrow = [](Complex value) {
    if constexpr (std::is_same_v<Element, Complex>) {
      return value;
    } else {
      return value.real();
    }
  };
  std::vector<std::vector<Element>> parts(pieces.size());
  in_parallel(input, pieces.size(), [&](std::size_t i) {
    std::vector<Element> values;
    for (Scanner scanner(pieces[i], header); scanner.find_entry();) {
      values.push_back(narrow(scanner.take_value()));
      scanner.end_entry();
    }
    parts[i] = std::move(values);
  });
  std::int64_t count = 0;
  for (const auto& part : parts) count += std::ssize(part);
  require_count(header, count);

  Storage storage = Storage::allocate(header.shape);
  const View view = storage.view();
  const bool is_general = header.symmetry == Symmetry::general;
  const int gap = header.symmetry == Symmetry::skew ? 1 : 0;
  for (int i = 0; i < gap * view.height; ++i) view.row<Element>(i)[i] = 0;
  // Values run down the columns; with a symmetry, from the diagonal or from just below it.
  int x = 0;
  int y = gap;
  for (const auto& part : parts) {
    for (const Element& value : part) {
      if (!is_general) view.row<Element>(x)[y] = narrow(header.mirror(value));
      view.row<Element>(y)[x] = value;
      if (++y == view.height) {
        ++x;
        y = is_general ? 0 : x + gap;
      }
    }
    input.progress(1);
  }
  return storage;
}

Value read_matrix_market(Input& input) {
  std::string_view text = input.text();
  const Header header = take_header(text);
  const std::vector<std::string_view> pieces = pieces_of(text);
  input.begin_share(0.7);
  const auto read = header.is_sparse    ? read_coordinates
                    : header.parts == 2 ? read_array<Complex>
                                        : read_array<double>;
  return Value(read(pieces, header, input), {.role = Role::measurement});
}

void print_element(const std::byte* data, DType dtype, int index, std::string& text) {
  const auto [real, imag] = complex_at(data, dtype, index);
  print_number(real, text);
  if (is_complex(dtype)) print_number(imag, text += ' ');
  text += '\n';
}

void write_matrix_market(const Value& value, Output& output) {
  const Shape& shape = value.shape();
  if (value.facts().rows.labels) output.note("the row labels are left out; .csv keeps them");
  const bool is_sparse = shape.kind == Kind::sparse;
  const char* field = is_complex(shape.dtype)   ? "complex"
                      : is_integer(shape.dtype) ? "integer"
                                                : "real";
  output.write(fmt::format("%%MatrixMarket matrix {} {} general\n{} {}{}\n",
                           is_sparse ? "coordinate" : "array", field, shape.rows, shape.cols,
                           is_sparse ? fmt::format(" {}", shape.entries) : ""));
  if (is_sparse) {
    const ConstCsrView csr = value.host().csr();
    print_in_parallel(csr.rows, csr.entries, output, [&](int row, std::string& text) {
      const std::string start = std::to_string(row + 1) + ' ';
      for (int k = csr.offsets[row]; k < csr.offsets[row + 1]; ++k) {
        text.append(start).append(std::to_string(csr.columns[k] + 1)) += ' ';
        print_element(csr.values, csr.dtype, k, text);
      }
    });
    return;
  }
  const ConstView view = value.host().view();
  print_in_parallel(view.width, view.samples(), output, [&](int x, std::string& text) {
    for (int y = 0; y < view.height; ++y) print_element(view.row(y), view.dtype, x, text);
  });
}

bool has_banner(std::string_view head) {
  const std::string text = head_text(head);
  std::string_view rest = text;
  return take_banner_mark(rest);
}

}  // namespace

Format matrix_market_format() {
  return {.info = {.name = "Matrix Market",
                   .extensions = {".mtx", ".mtx.gz", ".mm"},
                   .writable = {Kind::matrix, Kind::sparse}},
          .recognises = has_banner,
          .read = read_matrix_market,
          .write = write_matrix_market};
}

}  // namespace warplight::io
