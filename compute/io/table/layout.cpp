#include "compute/io/table/layout.hpp"

#include <algorithm>

#include "compute/io/table/cells.hpp"
#include "compute/io/table/judge.hpp"
#include "compute/io/table/vocabulary.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

// Indices into the sample.
struct Start {
  std::optional<std::size_t> header;
  std::size_t data = 0;
  bool is_guessed = false;  // The header could as well be a row.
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
    return record.filled() + int{record.cells[0].text.empty()} - int{judge.has_numbers(record)} -
           int{record.cells[0].text.ends_with(':')};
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
    // A line of groups may stand above the names, but a row with a stray word is not the names.
    if (header && size > 1 && !judge.has_numbers(above[*header]) && !record.follows_blank_row) {
      const auto headings = [](const Record& line) {
        return std::ranges::count_if(line.cells, sounds_like_heading, &Cell::text);
      };
      const auto so_far = headings(above[*header]);
      if (is_last && !rows.empty() && headings(record) > std::max<std::ptrdiff_t>(so_far, 1) &&
          judge.is_caption(record) && !judge.holds_units(record))
        return i;
      if (judge.names_columns(above[*header], above.subspan(*header + 1)) &&
          above[*header].filled() + 1 >= record.filled() && so_far > 1)
        break;
    }
    // In one column, only a space or a blank line below it tells a title from the name.
    const bool follows_title = header && size == 1 && !rows.empty() &&
                               !is_bound(record.cells[0].text) &&
                               (record.follows_blank_row ||
                                (above[*header].cells[0].quote == 0 &&
                                 above[*header].cells[0].text.find(' ') != std::string_view::npos));
    if (!header || merit(record) > merit(above[*header]) || follows_title) header = i;
  }
  return header;
}

Start find_start(const Dialect& dialect, const Judge& judge) {
  const std::span<const Record> sample = dialect.sample;
  const std::size_t top = count_settings(sample, judge);
  // Among words, a row of numbers or of missing values does not show where the data begins.
  const auto has_numbers = [&](const Record& record) { return judge.has_known_numbers(record); };
  const bool is_all_words = judge.has_words(sample[top]) &&
                            sample[top].size() == usual_size(sample) &&
                            (judge.sees_only_words() ||
                             (!judge.has_dates() && std::ranges::none_of(sample, has_numbers)));
  std::size_t data = is_all_words ? sample.size() : top;
  while (data < sample.size() && !judge.is_data(sample[data])) ++data;
  if (data + 1 < sample.size() && judge.is_numeric_header(sample[data], sample.subspan(data + 1)) &&
      (data == top || sample[data - 1].filled() <= 1)) {
    return {data, data + 1};
  }
  const std::optional<std::size_t> found =
      find_header(sample.subspan(top, data - top), sample.subspan(data), dialect.delimiter, judge);
  if (!found) return {std::nullopt, data < sample.size() ? data : top};
  const std::size_t header = top + *found;
  const bool has_units = header + 2 < sample.size() && judge.holds_units(sample[header + 1]) &&
                         !judge.holds_units(sample[header + 2]);
  if (has_units) return {header, header + 2};
  const Verdict verdict = judge.weigh_header(sample[header], sample.subspan(header + 1));
  if (verdict == Verdict::row) return {std::nullopt, header};
  return {header, header + 1, verdict == Verdict::unknown};
}

Start as_told(const Start& found, std::optional<bool> has_header) {
  if (!has_header) return found;
  const std::size_t top = found.header.value_or(found.data);
  if (!*has_header) return {std::nullopt, top};
  return {top, std::max(found.data, top + 1)};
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
    input.note(fmt::format("line {} is left out as a line of units", line(top + 1)));
  }
  if (judge.has_numbers(sample[top]) && !input.options().table.has_header) {
    input.note(fmt::format(
        "line {} is read as the header, though it has numbers; --header no reads it as a row",
        line(top)));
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

// Some programs quote every cell. Those that quote only some mean that these are text.
bool quotes_mean_text(std::span<const Record> records) {
  const auto is_bare = [](const Cell& cell) { return cell.quote == 0 && !cell.text.empty(); };
  return std::ranges::any_of(records, [&](const Record& record) {
    return std::ranges::any_of(record.cells, is_bare) &&
           (record.size() == 1 || std::ranges::any_of(record.cells, &Cell::has_needless_quotes));
  });
}

// A column in which words are the exception is left for the full read to find and point out.
void find_text(std::span<const Record> rows, bool heeds_quotes, const Judge& judge,
               Layout& layout) {
  struct Count {
    int words_ahead = 0;
    int bare = 0;
    int quoted = 0;        // needlessly
    int quoted_plain = 0;  // and holding a plain number, or NA
  };
  std::vector<Count> counts(layout.columns);
  for (const Record& row : rows) {
    if (row.start >= layout.body.data() + layout.body.size()) break;
    for (int x = 0; x < std::min(row.size(), layout.columns); ++x) {
      const Cell& cell = row.cells[x];
      const bool is_missing = is_missing_number(cell.text);
      counts[x].words_ahead += int{judge.is_word(cell)} - int{judge.is_number(cell)};
      counts[x].bare += int{cell.quote == 0 && !is_missing};
      if (!cell.has_needless_quotes()) continue;
      ++counts[x].quoted;
      counts[x].quoted_plain += int{is_missing || number_from(cell.text)};
    }
  }
  for (const Count& count : counts) {
    const bool is_quoted = heeds_quotes && count.bare == 0 && count.quoted > 0;
    layout.is_text.push_back(count.words_ahead > 0 ||
                             (is_quoted && count.quoted_plain == count.quoted));
    layout.quotes_words.push_back(count.bare == 0 && count.quoted > 0);
  }
  if (layout.has_row_labels) layout.is_text[0] = true;
}

}  // namespace

Layout find_layout(std::string_view text, Input& input) {
  const Dialect dialect = find_dialect(text, input);
  const std::span<const Record> sample = dialect.sample;
  const Judge judge(dialect);
  const std::string name = lower_case(input.name());
  if (!input.options().kind && !input.options().table.has_header &&
      name.find(".csv") == std::string::npos && name.find(".tsv") == std::string::npos &&
      std::ranges::none_of(sample,
                           [&](const Record& record) { return judge.has_numbers(record); })) {
    throw Error("this is text with no table of numbers; if it is a table, name it .csv");
  }
  const Start start = as_told(find_start(dialect, judge), input.options().table.has_header);
  note_guesses(sample, start, judge, input);

  const std::span<const Record> rows = sample.subspan(start.data);
  Layout layout{.delimiter = dialect.delimiter,
                .decimal_mark = dialect.decimal_mark,
                .knows_mark = dialect.knows_mark,
                .header_is_guessed = start.is_guessed};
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
  find_text(rows, quotes_mean_text(sample.subspan(start.header.value_or(start.data))), judge,
            layout);
  return layout;
}

}  // namespace warplight::io
