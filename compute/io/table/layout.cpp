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

  bool has_numbers(const Record& record) const {
    return std::ranges::any_of(record.cells, [&](const Cell& cell) { return is_number(cell); });
  }

  // NaN also stands for a missing word.
  bool has_known_numbers(const Record& record) const {
    return std::ranges::any_of(
        record.cells, [&](const Cell& cell) { return is_number(cell) && !is_missing_word(cell); });
  }

  // Whether it has numbers, and no words, where the rows below have numbers.
  bool is_data(const Record& record) const {
    if (!has_words(record)) return true;
    // Numbers with another delimiter between them are a faulty row, and must not pass as a title.
    const std::string_view first = record.cells[0].text;
    if (record.size() == 1 && first.find_first_not_of("0123456789.,;\t -") == first.npos &&
        first.find_first_of(",;\t") != first.npos) {
      return true;
    }
    return record.size() == size_ && count_among_numbers(record, &Judge::is_word) == 0 &&
           count_among_numbers(record, &Judge::is_number) > 0;
  }

  // Whether it has words, and no numbers, where the rows below have numbers.
  bool is_caption(const Record& record) const {
    return count_among_numbers(record, &Judge::is_word) > 0 &&
           count_among_numbers(record, &Judge::is_number) == 0;
  }

  // Headers such as "country,2019,2020" and pandas' ",0,1,2" look like data, and so do numbers in
  // quotes above numbers without.
  bool is_numeric_header(const Record& record, const Record& next) const {
    for (int x = 0; x < std::min(record.size(), next.size()); ++x) {
      const Cell& cell = record.cells[x];
      const bool is_plain_below = next.cells[x].quote == 0 && is_number(next.cells[x]);
      // A comma within a number is another reason for quotes.
      if (cell.quote != 0 && number_from(cell.text) && is_plain_below) return true;
    }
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

// Instruments put lines such as "Run:,5" above a blank row and the header. Returns how many.
std::size_t count_settings(std::span<const Record> sample, const Judge& judge) {
  for (std::size_t i = 1; i + 1 < sample.size(); ++i) {
    if (sample[i - 1].extent() > 2 || !judge.is_word(sample[i - 1].cells[0])) break;
    if (sample[i].follows_blank_row && sample[i].extent() > 1 && judge.is_caption(sample[i]) &&
        sample[i].size() == sample[i + 1].size() && judge.is_data(sample[i + 1])) {
      return i;
    }
  }
  return 0;
}

// Where blanks separate the columns, names such as "time (s)" are two or more blanks apart.
Record split_at_wide_gaps(const Record& record) {
  Record wide{.start = record.start};
  for (const Cell& cell : record.cells) {
    std::string_view* last = wide.cells.empty() ? nullptr : &wide.cells.back().text;
    if (last != nullptr && last->end() + 1 == cell.text.begin() && *last->end() == ' ') {
      *last = {last->begin(), cell.text.end()};
    } else {
      wide.cells.push_back(cell);
    }
  }
  return wide;
}

// R leaves out the name of the column of row labels. Its labels are quoted, words or 1, 2, 3...
bool lacks_label_name(const Record& header, std::span<const Record> rows, const Judge& judge) {
  if (rows.empty() || header.size() + 1 != usual_size(rows)) return false;
  std::int64_t number = 0;
  return std::ranges::any_of(rows, [&](const Record& r) { return r.extent() > header.size(); }) &&
         std::ranges::all_of(rows, [&](const Record& row) {
           const Cell& label = row.cells[0];
           return count_from(label.text) == ++number || label.quote != 0 || judge.is_word(label);
         });
}

// Of the records above the rows, the first that is about as full as a row.
std::optional<std::size_t> find_header(std::span<const Record> above, std::span<const Record> rows,
                                       char delimiter, const Judge& judge) {
  const std::span<const Record> model = rows.empty() ? above : rows;
  const int size = rows.empty() ? usual_size(above) : rows[0].size();
  const bool is_one_column =
      std::ranges::all_of(model, [](const Record& record) { return record.filled() <= 1; });
  // An empty corner is usual in a header, and a number is not.
  const auto merit = [&](const Record& record) {
    return record.filled() + int{record.cells[0].text.empty()} - int{judge.has_numbers(record)};
  };
  std::optional<std::size_t> header;
  for (std::size_t i = 0; i < above.size(); ++i) {
    const Record& record = above[i];
    const bool is_last = i + 1 == above.size();
    bool fits = record.size() == size || (record.extent() <= size && record.size() > size) ||
                lacks_label_name(record, rows, judge);
    if (delimiter == kBlanks) {
      fits = fits || split_at_wide_gaps(record).size() == size;
    } else if (is_last || (rows.empty() && i == 0)) {
      fits = fits || record.size() >= size - 1;  // If it does not, the rows are at fault.
    }
    if (!fits || (record.extent() == 1 && !is_one_column)) continue;
    if (!header || merit(record) > merit(above[*header]) || (size == 1 && !rows.empty()))
      header = i;
  }
  return header;
}

Start find_start(const Dialect& dialect, const Judge& judge) {
  const std::span<const Record> sample = dialect.sample;
  const std::size_t top = count_settings(sample, judge);
  // Among nothing but words, a row of missing values does not show where the data begins.
  const bool is_all_words =
      judge.has_words(sample[top]) && sample[top].size() == usual_size(sample) &&
      std::ranges::none_of(sample,
                           [&](const Record& record) { return judge.has_known_numbers(record); });
  std::size_t data = is_all_words ? sample.size() : top;
  while (data < sample.size() && !judge.is_data(sample[data])) ++data;
  if (data + 1 < sample.size() && judge.is_numeric_header(sample[data], sample[data + 1]) &&
      (data == top || sample[data - 1].filled() <= 1)) {
    return {data, data + 1};
  }
  const std::optional<std::size_t> found =
      find_header(sample.subspan(top, data - top), sample.subspan(data), dialect.delimiter, judge);
  if (!found) return {std::nullopt, data < sample.size() ? data : top};
  const std::size_t header = top + *found;
  const bool has_units = header + 2 == data && data < sample.size() &&
                         judge.is_caption(sample[header + 1]) && judge.is_caption(sample[header]);
  return {header, has_units ? data : header + 1};
}

void take_names(Record header, std::span<const Record> rows, const Judge& judge, Layout& layout) {
  const int size = rows.empty() ? header.size() : usual_size(rows);
  if (layout.delimiter == kBlanks && header.size() > size) header = split_at_wide_gaps(header);
  if (lacks_label_name(header, rows, judge)) header.cells.insert(header.cells.begin(), Cell{});
  const auto has_label = [](const Record& row) { return !row.cells[0].text.empty(); };
  layout.has_row_labels =
      header.size() > 1 && header.cells[0].text.empty() && std::ranges::any_of(rows, has_label);
  // Either the header or the rows may end in a delimiter that the other lacks.
  layout.fewest_cells = header.extent();
  layout.columns = std::clamp(size, header.extent(), header.size());
  for (int x = 0; x < layout.columns; ++x) layout.names.push_back(header.cells[x].word());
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
  if (judge.has_numbers(sample[top])) {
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
    if (std::ranges::count(line, '"') % 2 != 0) return;  // It may end a cell of several lines.
    if (is_comment(line, layout.delimiter)) continue;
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

// It is kept, because "Total" may be a row like any other, but it would skew a mean.
void note_total(const Layout& layout, Input& input) {
  const std::string_view body = trimmed(layout.body);
  const std::string_view line = body.substr(body.rfind('\n') + 1);
  const std::string start = lower_case(line.substr(line.starts_with('"') ? 1 : 0, 5));
  if (start != "total" || layout.columns == 1) return;
  input.note(fmt::format("line {} looks like a total, and is read as a row like the others",
                         input.line_of(line.data())));
}

}  // namespace

Layout find_layout(std::string_view text, Input& input) {
  const Dialect dialect = find_dialect(text, input);
  const std::span<const Record> sample = dialect.sample;
  const Judge judge(dialect);
  const std::string name = lower_case(input.name());
  if (name.find(".csv") == std::string::npos && name.find(".tsv") == std::string::npos &&
      std::ranges::none_of(sample,
                           [&](const Record& record) { return judge.has_numbers(record); })) {
    throw Error("this is text with no table of numbers; if it is a table, name it .csv");
  }
  const Start start = find_start(dialect, judge);
  note_guesses(sample, start, judge, input);

  const std::span<const Record> rows = sample.subspan(start.data);
  Layout layout{.delimiter = dialect.delimiter, .decimal_mark = dialect.decimal_mark};
  const char* end = text.data() + text.size();
  if (start.header) {
    take_names(sample[*start.header], rows, judge, layout);
    layout.body = {sample[start.data - 1].start, end};
    Record skipped;
    take_record(layout.body, layout.delimiter, skipped);
  } else {
    layout.columns = rows[0].size();
    layout.body = {rows[0].start, end};
  }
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
  note_total(layout, input);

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
