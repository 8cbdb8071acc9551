#include "compute/io/table/dialect.hpp"

#include <algorithm>
#include <map>

#include "compute/io/table/cells.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

constexpr std::size_t kSampleRecords = 500;
constexpr std::size_t kSampleBytes = std::size_t{1} << 18;
constexpr std::size_t kFewestSampleRecords = 8;

// `hash_needs_space` keeps lines such as "#ff0000,255", for files that have little else.
std::vector<Record> sample_of(std::string_view text, char delimiter, bool hash_needs_space) {
  std::vector<Record> sample;
  const std::size_t size = text.size();
  bool was_blank = false;
  while (!text.empty() && sample.size() < kSampleRecords &&
         (sample.size() < kFewestSampleRecords || size - text.size() < kSampleBytes)) {
    const bool is_kept = hash_needs_space && text.size() > 1 && text[0] == '#' && text[1] > '#';
    if (is_comment(text, delimiter) && !is_kept) {
      take_line(text);
      continue;
    }
    Record record;
    try {
      take_record(text, delimiter, record);
    } catch (const LineError&) {
      // The delimiter may be the wrong one. If it is right, reading the rows finds this again.
      if (sample.empty() && delimiter == kNoDelimiter) throw;
      break;
    }
    record.follows_blank_row = std::exchange(was_blank, record.extent() == 0);
    if (!was_blank) sample.push_back(std::move(record));
  }
  return sample;
}

// As a,"b is, once a,"b;c" has been split at the semicolon.
bool is_half_a_quoted_cell(const Cell& cell) {
  const std::string_view text = cell.text;
  if (cell.quote != 0 || std::ranges::count(text, '"') % 2 == 0) return false;
  const auto is_delimiter = [](char c) { return c == ',' || c == ';' || c == '|' || c == '\t'; };
  const auto are_quote_and_delimiter = [&](char a, char b) {
    return (a == '"' && is_delimiter(b)) || (b == '"' && is_delimiter(a));
  };
  return text.starts_with('"') ||
         std::ranges::adjacent_find(text, are_quote_and_delimiter) != text.end();
}

// The right delimiter gives the rows one length, and leaves numbers in the cells.
double merit_of(const Dialect& dialect) {
  const int size = usual_size(dialect.sample);
  if (size < 2 && dialect.delimiter != kNoDelimiter) return 0;
  double regular = 0;
  double numbers = 0;
  double cells = 0;
  for (const Record& record : dialect.sample) {
    if (record.size() != size || std::ranges::any_of(record.cells, is_half_a_quoted_cell)) continue;
    ++regular;
    for (const Cell& cell : std::span(record.cells).first(std::min(size, 64))) {
      if (cell.text.empty()) continue;
      ++cells;
      const bool is_cut_short = cell.text.ends_with(',');  // as "1," is from "1, 2"
      if (!is_cut_short && (number_in(cell.text, '.') || number_in(cell.text, ','))) ++numbers;
    }
  }
  const double numeric_share = numbers / std::max(cells, 1.0);
  if (dialect.delimiter == kNoDelimiter) return numeric_share;
  if (dialect.delimiter == kBlanks && numbers == 0) return 0;
  // Spaces also occur within cells, as in "1 March 2024,5", so they need a clear lead.
  return regular / static_cast<double>(dialect.sample.size()) + numeric_share -
         (dialect.delimiter == kBlanks ? 0.3 : 0);
}

Dialect best_dialect(std::string_view text, std::string_view delimiters, bool hash_needs_space) {
  Dialect best;
  double best_merit = -1;
  for (const char delimiter : delimiters) {
    Dialect dialect{.delimiter = delimiter, .sample = sample_of(text, delimiter, hash_needs_space)};
    double merit = merit_of(dialect);
    if (merit == 0 && delimiter != delimiters.back()) continue;
    // Splitting "1,5;2,5" at commas also gives regular rows, and some numbers.
    if (delimiter == '\t' || delimiter == ';') merit += 0.1;
    if (merit > best_merit) {
      best = std::move(dialect);
      best_merit = merit;
    }
  }
  return best;
}

// What some cells show of the decimal mark.
struct MarkVotes {
  int points = 0;
  int commas = 0;
  std::string_view either_point;  // such as 1.234, which is a number with both marks
  std::string_view either_comma;

  bool is_decided() const { return points + commas > 0; }
  char mark() const { return commas > points ? ',' : '.'; }

  void include(const Record& record) {
    for (const Cell& cell : record.cells) {
      const std::size_t at = cell.text.find_first_of(".,");
      if (at == std::string_view::npos) continue;
      const bool with_point = number_in(cell.text, '.').has_value();
      const bool with_comma = number_in(cell.text, ',').has_value() && !implies_point(cell.text);
      points += int{with_point && !with_comma};
      commas += int{with_comma && !with_point};
      std::string_view& either = cell.text[at] == '.' ? either_point : either_comma;
      if (with_point && with_comma && either.empty()) either = cell.text;
    }
  }

  // Those who put these signs first do not write three decimals after a comma.
  static bool implies_point(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of("(-+"), text.size()));
    const auto is_sign = [&](std::string_view sign) { return text.starts_with(sign); };
    return text.find('.') == std::string_view::npos && number_in(text, '.') &&
           std::ranges::any_of(std::array{"$", "£", "¥", "₹", "₩"}, is_sign);
  }
};

}  // namespace

int usual_size(std::span<const Record> records) {
  std::map<int, int> counts;
  for (const Record& record : records) ++counts[record.size()];
  std::pair<int, int> best{0, 0};
  for (const auto& [size, count] : counts) best = std::max(best, {count, size});
  return best.second;
}

char decimal_mark_in(std::string_view text, char delimiter) {
  MarkVotes votes;
  for (Record record; !text.empty() && !votes.is_decided();) {
    if (is_comment(text, delimiter)) {
      take_line(text);
      continue;
    }
    take_record(text, delimiter, record);
    votes.include(record);
  }
  if (votes.is_decided()) return votes.mark();
  const bool has_comma = !votes.either_comma.empty();
  // A decimal comma is why a file has semicolons.
  if (delimiter == ';' ? votes.either_point.empty() : !has_comma) return has_comma ? ',' : '.';
  const std::string_view doubtful = delimiter == ';' ? votes.either_point : votes.either_comma;
  throw LineError(doubtful.data(),
                  "the {} in {} could be a decimal mark or separate thousands; say which mark is "
                  "the decimal one with --decimal point or --decimal comma",
                  delimiter == ';' ? "point" : "comma", excerpt(doubtful));
}

Dialect find_dialect(std::string_view text, Input& input) {
  constexpr char kUsual[] = {'\t', ';', '|', ',', kBlanks, kNoDelimiter};
  std::string_view delimiters(kUsual, std::size(kUsual));
  // Excel takes the delimiter from a first line such as "sep=;".
  if (std::string_view rest = text; lower_case(text.substr(0, 4)) == "sep=") {
    delimiters = take_line(rest).substr(4, 1);
    text = rest;
  }
  // One column of decimal commas looks just like two of whole numbers.
  if (input.options().table.decimal_mark == ',') {
    const std::vector<Record> lines = sample_of(text, kNoDelimiter, false);
    const auto is_number = [](const Record& line) {
      return number_in(line.cells[0].text, ',').has_value();
    };
    if (lines.size() > 1 && std::all_of(lines.begin() + 1, lines.end(), is_number))
      delimiters = {&kNoDelimiter, 1};
  }
  Dialect dialect = best_dialect(text, delimiters, false);
  if (dialect.sample.size() == 1 && !number_in(dialect.sample[0].cells[0].text, '.')) {
    dialect = best_dialect(text, delimiters, true);
  }
  if (dialect.sample.empty()) throw Error("there is no data, only blank lines or comments");
  MarkVotes votes;
  for (const Record& record : dialect.sample) votes.include(record);
  const std::optional<char> given = input.options().table.decimal_mark;
  const bool is_doubtful =
      !given && !votes.is_decided() &&
      (!votes.either_comma.empty() || (dialect.delimiter == ';' && !votes.either_point.empty()));
  dialect.decimal_mark =
      is_doubtful ? decimal_mark_in(text, dialect.delimiter) : given.value_or(votes.mark());
  dialect.knows_mark = given || votes.is_decided() || is_doubtful;
  if (!given && dialect.decimal_mark == ',' && dialect.delimiter == kNoDelimiter) {
    input.note("most lines have one value, so commas are read as decimal marks");
  }
  return dialect;
}

}  // namespace warplight::io
