#include "compute/io/table/judge.hpp"

#include <algorithm>
#include <set>

#include "compute/core/cells/times.hpp"
#include "compute/core/text/unicode.hpp"
#include "compute/io/table/cells.hpp"
#include "compute/io/table/vocabulary.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

// A few columns settle it, and a matrix may have millions.
constexpr int kMostWeighed = 64;

bool is_date(const Cell& cell) { return time_in(cell.word()).has_value(); }

bool is_year(const Cell& cell) {
  const std::int64_t year = count_from(cell.text).value_or(0);
  return year >= 1800 && year <= 2100;
}

/// The share of a column's filled cells that pass a test, or NaN if there are none.
template <class Test>
double share_of(std::span<const Record> rows, int x, const Test& test) {
  double filled = 0;
  double passed = 0;
  for (const Record& row : rows) {
    if (x >= row.size() || row.cells[x].text.empty()) continue;
    ++filled;
    passed += test(row.cells[x]) ? 1 : 0;
  }
  return filled > 0 ? passed / filled : NAN;
}

/// For each of a record's first cells, whether a row below has it too, in any column. A header that
/// is repeated whole does not count.
std::vector<bool> recurring_cells(const Record& record, std::span<const Record> below,
                                  std::string (*form)(std::string_view) = key_form) {
  std::set<std::string> seen;
  for (const Record& row : below) {
    if (std::ranges::equal(row.cells, record.cells, {}, &Cell::text, &Cell::text)) continue;
    for (int x = 0; x < std::min(row.size(), kMostWeighed); ++x)
      seen.insert(form(row.cells[x].word()));
  }
  seen.erase("");
  std::vector<bool> recurs;
  for (int x = 0; x < std::min(record.size(), kMostWeighed); ++x)
    recurs.push_back(seen.contains(form(record.cells[x].word())));
  return recurs;
}

bool is_quoted_otherwise(const Record& record, std::span<const Record> below) {
  const auto is_bare = [](const Cell& cell) { return cell.quote == 0 && !cell.text.empty(); };
  const auto has_bare = [&](const Record& row) { return std::ranges::any_of(row.cells, is_bare); };
  return (!has_bare(record) && std::ranges::any_of(below, has_bare)) ||
         (has_bare(record) && record.cells[0].has_needless_quotes() && !has_bare(below.front()));
}

/// Whether the record's cells all have or all lack a trait, and the cells below are the other way.
bool stands_out(const Record& record, std::span<const Record> below) {
  using Trait = bool (*)(const Cell&);
  constexpr Trait kTraits[] = {
      [](const Cell& cell) { return std::ranges::any_of(cell.text, is_digit); },
      [](const Cell& cell) { return cell.text[0] >= 'A' && cell.text[0] <= 'Z'; },
      [](const Cell& cell) { return cell.text.size() == 1; },
      [](const Cell& cell) { return cell.quote != 0; }};
  return std::ranges::any_of(kTraits, [&](Trait has) {
    for (int x = 0; x < std::min(record.extent(), kMostWeighed); ++x) {
      const Cell& cell = record.cells[x];
      if (cell.text.empty() || share_of(below, x, has) != (has(cell) ? 0 : 1)) return false;
    }
    return true;
  });
}

}  // namespace

Judge::Judge(const Dialect& dialect) : decimal_mark_(dialect.decimal_mark) {
  const auto lower_half = std::span(dialect.sample).subspan(dialect.sample.size() / 2);
  const int size = usual_size(lower_half);
  std::vector<int> numbers(size);
  std::vector<int> words(size);
  std::vector<int> dates(size);
  for (const Record& record : lower_half) {
    for (int x = 0; x < size && record.size() == size; ++x) {
      numbers[x] += int{is_number(record.cells[x])};
      if (!is_word(record.cells[x]) || is_bound(record.cells[x].text)) continue;
      ++words[x];
      dates[x] += int{is_date(record.cells[x])};
    }
  }
  for (int x = 0; x < size; ++x) {
    columns_.push_back(numbers[x] > 0 && numbers[x] >= words[x] ? Holds::numbers
                       : 2 * dates[x] > words[x]                ? Holds::dates
                                                                : Holds::words);
  }
}

template <class Test>
int Judge::count_where(Holds holds, const Record& record, const Test& test) const {
  int count = 0;
  for (std::size_t x = 0; x < std::min(record.cells.size(), columns_.size()); ++x)
    count += int{columns_[x] == holds && test(record.cells[x])};
  return count;
}

int Judge::numbers_among_numbers(const Record& record) const {
  return count_where(Holds::numbers, record, [&](const Cell& cell) { return is_number(cell); });
}

int Judge::words_among_numbers(const Record& record) const {
  return count_where(Holds::numbers, record, [&](const Cell& cell) { return is_word(cell); });
}

bool Judge::is_number(const Cell& cell) const {
  return number_in(cell.text, decimal_mark_).has_value();
}

bool Judge::is_word(const Cell& cell) const {
  return !is_number(cell) && !is_missing_number(cell.word());
}

bool Judge::has_words(const Record& record) const {
  return std::ranges::any_of(record.cells, [&](const Cell& cell) { return is_word(cell); });
}

bool Judge::has_numbers(const Record& record) const {
  return std::ranges::any_of(record.cells, [&](const Cell& cell) { return is_number(cell); });
}

bool Judge::has_known_numbers(const Record& record) const {
  return std::ranges::any_of(
      record.cells, [&](const Cell& cell) { return is_number(cell) && !is_missing_word(cell); });
}

bool Judge::has_dates() const { return std::ranges::count(columns_, Holds::dates) > 0; }

bool Judge::sees_only_words() const {
  return std::ranges::count(columns_, Holds::words) == std::ssize(columns_);
}

bool Judge::is_data(const Record& record) const {
  if (!has_words(record)) return true;
  // Numbers with another delimiter between them are a faulty row, and must not pass as a title.
  const std::string_view first = record.cells[0].text;
  if (record.size() == 1 && first.find_first_not_of("0123456789.,;\t -") == first.npos &&
      first.find_first_of(",;\t") != first.npos) {
    return true;
  }
  return record.cells.size() == columns_.size() && words_among_numbers(record) == 0 &&
         numbers_among_numbers(record) + count_where(Holds::dates, record, is_date) > 0;
}

bool Judge::is_caption(const Record& record) const {
  return words_among_numbers(record) > 0 && numbers_among_numbers(record) == 0;
}

bool Judge::holds_units(const Record& record) const {
  const auto is_a_unit = [](const Cell& cell) { return is_unit(cell.text); };
  const auto is_other = [&](const Cell& cell) { return is_word(cell) && !is_unit(cell.text); };
  const auto is_a_day = [&](const Cell& cell) { return is_date(cell); };
  const auto is_dash = [](const Cell& cell) { return cell.text == "-"; };
  if (record.filled() < record.size() &&
      std::ranges::count_if(record.cells, is_dash) == record.filled())
    return true;
  return is_caption(record) && count_where(Holds::words, record, is_other) == 0 &&
         count_where(Holds::dates, record, is_a_day) == 0 &&
         count_where(Holds::numbers, record, is_a_unit) >=
             count_where(Holds::numbers, record, is_other);
}

bool Judge::is_numeric_header(const Record& record, std::span<const Record> below) const {
  const Record& next = below.front();
  for (int x = 0; x < std::min(record.size(), next.size()); ++x) {
    const Cell& cell = record.cells[x];
    const bool is_plain_below = next.cells[x].quote == 0 && is_number(next.cells[x]);
    // A comma within a number is another reason for quotes.
    if (cell.quote != 0 && number_from(cell.text) && is_plain_below) return true;
  }
  if (record.extent() < 2 || is_number(record.cells[0])) return false;
  const auto figures = std::span(record.cells).subspan(1, record.extent() - 1);
  const std::int64_t first = count_from(figures[0].text).value_or(-1);
  bool counts_up = figures.size() > 1;
  for (std::size_t i = 1; i < figures.size(); ++i)
    counts_up = counts_up && count_from(figures[i].text) == first + static_cast<std::int64_t>(i);
  const bool has_corner = record.cells[0].text.empty();
  if (counts_up && (first == 0 || first == 1) &&
      (has_corner || (figures.size() > 2 && names_columns(record, below))))
    return true;
  // pandas calls a single column 0, and numbers its rows from 0.
  if (has_corner && figures.size() == 1 && figures[0].text == "0" &&
      (next.cells[0].text == "0" || is_word(next.cells[0])))
    return true;
  const auto is_year_or_word = [&](const Cell& cell) { return is_year(cell) || is_word(cell); };
  if (!std::ranges::all_of(figures, is_year_or_word)) return false;
  int years = 0;
  for (int x = 1; x < record.size(); ++x) {
    if (is_year(record.cells[x]) && share_of(below, x, is_year) > 0.5) return false;
    years += int{is_year(record.cells[x])};
  }
  return years > 0 && (counts_up || has_corner || names_columns(record, below));
}

bool Judge::names_columns(const Record& record, std::span<const Record> below) const {
  const std::vector<bool> recurs = recurring_cells(record, below);
  const auto is_heading = [](const Cell& cell) { return sounds_like_heading(cell.text); };
  for (int x = 0; x < std::ssize(recurs); ++x) {
    if (!recurs[x] && is_heading(record.cells[x]) && !(share_of(below, x, is_heading) > 0.5))
      return true;
  }
  return false;
}

Verdict Judge::weigh_header(const Record& record, std::span<const Record> below) const {
  if (below.empty() || record.cells[0].text.empty() || record.size() != below.front().size() ||
      is_quoted_otherwise(record, below) || names_columns(record, below))
    return Verdict::header;
  const int bounds =
      count_where(Holds::numbers, record, [](const Cell& cell) { return is_bound(cell.text); });
  if (bounds > 0 && bounds == words_among_numbers(record)) return Verdict::row;

  const std::vector<bool> recurs = recurring_cells(record, below);
  int words = 0;
  int recurring = 0;
  for (std::size_t x = 0; x < std::min(recurs.size(), columns_.size()); ++x) {
    words += int{columns_[x] == Holds::words};
    recurring += int{columns_[x] == Holds::words && recurs[x]};
  }
  const bool is_all_words = sees_only_words();
  // A word above numbers speaks for a header, and only an edge's two ends speak louder.
  if (words > 1 && recurring > 0 && (is_all_words ? 2 * recurring >= words : recurring == words))
    return Verdict::row;
  if (is_all_words && std::ranges::count(recurring_cells(record, below, caseless), true) > 0)
    return Verdict::unknown;
  return !is_all_words || stands_out(record, below) ? Verdict::header : Verdict::unknown;
}

}  // namespace warplight::io
