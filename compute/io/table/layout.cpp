#include "compute/io/table/layout.hpp"

#include <algorithm>

#include "compute/io/table/cells.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

// Judges records by what the columns further down hold.
class Judge {
 public:
  explicit Judge(const Dialect& dialect) : decimal_mark_(dialect.decimal_mark) {
    const auto lower_half = std::span(dialect.sample).subspan(dialect.sample.size() / 2);
    size_ = usual_size(lower_half);
    std::vector<int> numbers(size_);
    std::vector<int> words(size_);
    for (const Record& record : lower_half) {
      if (record.size() != size_) continue;
      for (int x = 0; x < size_; ++x) {
        numbers[x] += int{is_number(record.cells[x])};
        words[x] += int{is_word(record.cells[x])};
      }
    }
    for (int x = 0; x < size_; ++x) is_numeric_.push_back(numbers[x] > 0 && numbers[x] >= words[x]);
  }

  bool is_number(const Cell& cell) const { return number_in(cell.text, decimal_mark_).has_value(); }
  bool is_word(const Cell& cell) const { return !is_number(cell) && !is_missing_number(cell.text); }

  bool has_words(const Record& record) const {
    return std::ranges::any_of(record.cells, [&](const Cell& cell) { return is_word(cell); });
  }

  // Whether it has numbers, and no words, where the rows below have numbers.
  bool is_data(const Record& record) const {
    if (!has_words(record)) return true;
    return record.size() == size_ && count_among_numbers(record, &Judge::is_word) == 0 &&
           count_among_numbers(record, &Judge::is_number) > 0;
  }

  // Whether it has words, and no numbers, where the rows below have numbers.
  bool is_caption(const Record& record) const {
    return count_among_numbers(record, &Judge::is_word) > 0 &&
           count_among_numbers(record, &Judge::is_number) == 0;
  }

  // Headers such as "country,2019,2020" and pandas' ",0,1,2" look like data.
  bool counts_columns(const Record& record) const {
    if (record.size() < 3 || is_number(record.cells[0])) return false;
    const std::int64_t first = count_from(record.cells[1].text).value_or(-1);
    const bool is_index = record.cells[0].text.empty() && (first == 0 || first == 1);
    if (!is_index && (first < 1800 || first > 2100)) return false;
    for (int x = 2; x < record.size(); ++x) {
      if (count_from(record.cells[x].text) != first + x - 1) return false;
    }
    return true;
  }

 private:
  int count_among_numbers(const Record& record, bool (Judge::*test)(const Cell&) const) const {
    int count = 0;
    for (int x = 0; x < std::min(record.size(), size_); ++x) {
      count += int{is_numeric_[x] && (this->*test)(record.cells[x])};
    }
    return count;
  }

  char decimal_mark_;
  int size_ = 0;
  std::vector<bool> is_numeric_;
};

// Indices into the sample.
struct Start {
  std::optional<std::size_t> header;
  std::size_t data = 0;
};

Start find_start(std::span<const Record> sample, const Judge& judge) {
  const auto first_data = static_cast<std::size_t>(
      std::ranges::find_if(sample, [&](const Record& r) { return judge.is_data(r); }) -
      sample.begin());
  if (first_data + 1 < sample.size() && judge.counts_columns(sample[first_data]) &&
      (first_data == 0 || sample[first_data - 1].filled() <= 1)) {
    return {first_data, first_data + 1};
  }
  // Of the records above the data, the header is the first that is about as full as a row.
  int fullest = 0;
  for (const Record& record : sample.subspan(first_data < sample.size() ? first_data : 0)) {
    fullest = std::max(fullest, record.filled());
  }
  const auto above = sample.first(first_data);
  if (fullest == 1 && first_data > 0 && first_data < sample.size()) {
    return {first_data - 1, first_data};
  }
  const int size = sample[std::min(first_data, sample.size() - 1)].size();
  std::optional<std::size_t> header;
  for (std::size_t i = 0; i < above.size(); ++i) {
    const Record& record = above[i];
    const bool is_title = fullest > 1 && record.extent() == 1;
    const bool is_last = i + 1 == above.size();
    if (is_title || (!is_last && record.size() < size - 1)) continue;
    if (!is_last && record.extent() > size) continue;
    if (!header || record.filled() > above[*header].filled() + 1) header = i;
    if (record.filled() > above[*header].filled() && !above[*header].cells[0].text.empty()) {
      header = i;
    }
  }
  // Two words over five columns are a title that happens to contain the delimiter.
  if (header && above[*header].size() < size - 1) header.reset();
  if (!header) return {std::nullopt, first_data < sample.size() ? first_data : 0};
  const bool has_units = *header + 2 == first_data && first_data < sample.size() &&
                         judge.is_caption(sample[*header + 1]) && judge.is_caption(sample[*header]);
  return {header, has_units ? first_data : *header + 1};
}

void take_names(const Record& header, std::span<const Record> rows, Layout& layout) {
  for (const Cell& cell : header.cells) layout.names.push_back(cell.word());
  const int size = rows.empty() ? header.size() : usual_size(rows);
  // R leaves out the name of the column of row labels, and pandas leaves it empty.
  const auto is_full = [&](const Record& row) { return row.extent() == size; };
  if (header.size() == size - 1 && std::ranges::any_of(rows, is_full)) {
    layout.names.insert(layout.names.begin(), "");
  }
  const auto has_label = [](const Record& row) { return !row.cells[0].text.empty(); };
  layout.has_row_labels =
      layout.names.size() > 1 && layout.names[0].empty() && std::ranges::any_of(rows, has_label);
  layout.columns = static_cast<int>(layout.names.size());
  while (layout.columns > size && layout.names[layout.columns - 1].empty()) --layout.columns;
  layout.names.resize(layout.columns);
}

void note_guesses(std::span<const Record> sample, const Start& start, const Judge& judge,
                  Input& input) {
  const auto line = [&](std::size_t index) { return input.line_of(sample[index].start); };
  const std::size_t top = start.header.value_or(start.data);
  if (top > 0) input.note(fmt::format("the text above line {} is left out as a title", line(top)));
  if (!start.header) return;
  if (start.data > top + 1) {
    input.note(fmt::format("line {} is left out as a second line of the header", line(top + 1)));
  }
  if (std::ranges::any_of(sample[top].cells, [&](const Cell& c) { return judge.is_number(c); })) {
    input.note(fmt::format("line {} is read as the header, though it has numbers", line(top)));
  }
}

// A remark below the table, after a blank line: "Source: ...".
void remove_footer(Layout& layout, const Judge& judge, Input& input) {
  constexpr int kMostLines = 8;
  std::string_view rest = trimmed(layout.body);
  const char* footer = nullptr;
  Record record;
  for (int i = 0; i < kMostLines && layout.fewest_cells > 1; ++i) {
    const std::size_t end = rest.rfind('\n');
    if (end == std::string_view::npos) return;
    std::string_view line = rest.substr(end + 1);
    rest = rest.substr(0, end);
    if (is_comment(line, layout.delimiter)) continue;
    if (std::ranges::count(line, '"') % 2 != 0) return;
    take_record(line, layout.delimiter, record);
    if (record.extent() == 0 && footer != nullptr) {
      input.note(
          fmt::format("the text from line {} on is left out as a footnote", input.line_of(footer)));
      layout.body = {layout.body.data(), footer};
      return;
    }
    if (record.extent() == 0) continue;
    const bool is_short = record.extent() == 1 || record.size() < layout.fewest_cells;
    if (!is_short || !judge.is_word(record.cells[0])) return;
    footer = record.start;
  }
}

}  // namespace

Layout find_layout(std::string_view text, Input& input) {
  const Dialect dialect = find_dialect(text, input);
  const std::span<const Record> sample = dialect.sample;
  const Judge judge(dialect);
  const Start start = find_start(sample, judge);
  note_guesses(sample, start, judge, input);

  const std::span<const Record> rows = sample.subspan(start.data);
  Layout layout{.delimiter = dialect.delimiter, .decimal_mark = dialect.decimal_mark};
  const char* end = text.data() + text.size();
  if (start.header) {
    take_names(sample[*start.header], rows, layout);
    layout.body = {sample[start.data - 1].start, end};
    Record skipped;
    take_record(layout.body, layout.delimiter, skipped);
  } else {
    layout.columns = rows[0].size();
    layout.body = {rows[0].start, end};
  }
  layout.fewest_cells = start.header ? sample[*start.header].extent() : 0;
  layout.blank_columns = layout.columns;
  for (const Record& row : rows) {
    layout.fewest_cells = std::max(layout.fewest_cells, row.extent());
    const auto first =
        std::ranges::find_if(row.cells, [](const Cell& c) { return !c.text.empty(); });
    layout.blank_columns =
        std::min(layout.blank_columns, static_cast<int>(first - row.cells.begin()));
  }
  layout.fewest_cells = std::min(layout.fewest_cells, layout.columns);
  remove_footer(layout, judge, input);

  // A column in which words are the exception is left for the full read to find and point out.
  std::vector<int> lead(layout.columns);
  for (const Record& row : rows) {
    if (row.start >= layout.body.data() + layout.body.size()) break;
    for (int x = 0; x < std::min(row.size(), layout.columns); ++x) {
      lead[x] += int{judge.is_word(row.cells[x])} - int{judge.is_number(row.cells[x])};
    }
  }
  for (const int words_ahead : lead) layout.is_text.push_back(words_ahead > 0);
  if (layout.has_row_labels) layout.is_text[0] = true;
  return layout;
}

}  // namespace warplight::io
