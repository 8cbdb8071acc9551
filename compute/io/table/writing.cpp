#include <algorithm>

#include "compute/core/cells/times.hpp"
#include "compute/core/facts/plot_hint.hpp"
#include "compute/io/table/cells.hpp"
#include "compute/io/table/csv.hpp"
#include "compute/io/table/layout.hpp"
#include "compute/io/table/vocabulary.hpp"
#include "compute/io/text/printing.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

// Any of these might be taken for the delimiter, by a spreadsheet in some country or by us.
bool needs_quotes(std::string_view text) {
  const auto is_special = [](char c) {
    return c == ',' || c == ';' || c == '|' || c == '\t' || c == '\r' || c == '\n' || c == '"';
  };
  return std::ranges::any_of(text, is_special) || text != trimmed(text) ||
         is_comment(text, kNoDelimiter);
}

// In quotes, whether or not its characters need them.
std::string quoted(std::string cell) {
  return cell.starts_with('"') ? std::move(cell) : '"' + cell + '"';
}

/// How a column must be written for its type to show.
struct Style {
  bool quotes_words = false;
  bool drops_groups = false;
};

/// Whether the words that rows hold would be taken for numbers or for missing cells, or a missing
/// cell for a word.
bool needs_marking(const Column& column, const ConstView& cells, int x) {
  std::vector<bool> is_seen(column.words.size());
  bool shows_text = false;
  bool is_padded = false;
  bool has_fraction = false;
  for (int y = 0; y < cells.height; ++y) {
    const double cell = cells.row<double>(y)[x];
    if (std::isnan(cell) && cell_text(column, y, cell) == "NA") return true;
    if (std::isnan(cell) || shows_text || is_seen[static_cast<std::size_t>(cell)]) continue;
    is_seen[static_cast<std::size_t>(cell)] = true;
    const std::string& word = column.words[static_cast<std::size_t>(cell)];
    const std::optional<Amount> amount = amount_in(word);
    shows_text = !amount && !number_from(word) && !is_missing_number(word);
    is_padded = is_padded || (amount && amount->is_padded());
    has_fraction = has_fraction || (amount && amount->number != std::trunc(amount->number));
  }
  return !shows_text && (!is_padded || has_fraction);
}

/// Whether its numbers have commas, of which none shows that it is no decimal mark.
bool has_doubtful_groups(const Column& column, const ConstView& cells, int x) {
  bool has_groups = false;
  for (int y = 0; column.spellings && y < cells.height; ++y) {
    if (!(std::abs(cells.row<double>(y)[x]) >= 1000)) continue;
    const std::string text = column.spellings->at(y);
    if (text.find(',') == std::string::npos) {
      if (!text.empty() && !has_groups) return false;
    } else if (!number_in(text, ',') || text.find('$') != std::string::npos) {
      return false;
    } else {
      has_groups = true;
    }
  }
  return has_groups;
}

void note_doubtful_dates(const Column& column, const ConstView& cells, int x, Output& output) {
  if (!column.is_time() || column.day_order == DayOrder::unknown) return;
  bool is_doubtful = false;
  for (int y = 0; y < cells.height; ++y) {
    const Time time = time_in(cell_text(column, y, cells.row<double>(y)[x])).value_or(Time{});
    if (time.shows != DayOrder::unknown) return;
    is_doubtful = is_doubtful || time.is_doubtful;
  }
  if (!is_doubtful) return;
  output.note(
      fmt::format("no date left in \"{}\" shows the order of day and month; open the file "
                  "with --dates {}",
                  column.name, column.day_order == DayOrder::day_first ? "dmy" : "mdy"));
}

class TableWriter {
 public:
  TableWriter(const Value& value, char delimiter)
      : value_(value), cells_(value.host().view()), delimiter_(delimiter) {
    if (value.shape().kind == Kind::table) columns_ = *value.facts().columns;
    for (int x = 0; x < std::ssize(columns_); ++x) {
      const Column& column = columns_[x];
      styles_.push_back({column.is_text() && needs_marking(column, cells_, x),
                         column.is_number() && has_doubtful_groups(column, cells_, x)});
    }
  }

  void write(Output& output) const {
    for (int x = 0; x < std::ssize(columns_); ++x)
      note_doubtful_dates(columns_[x], cells_, x, output);
    if (!columns_.empty() || value_.facts().rows.labels) output.write(header(hides_header()));
    print_in_parallel(cells_.height, cells_.samples(), output,
                      [&](int y, std::string& text) { print_row(y, text); });
  }

 private:
  // Always with a name for each column, since without them labels would read back as data.
  std::string header(bool is_marked) const {
    const Facts& facts = value_.facts();
    // Quotes mark text only in a file that does not quote everything.
    const bool quotes_all_rows = styles_.size() > 1 && !facts.rows.labels &&
                                 std::ranges::all_of(styles_, &Style::quotes_words);
    std::string line;
    for (int x = 0; x < cells_.width; ++x) {
      if (x > 0 || facts.rows.labels) line += delimiter_;
      const bool is_named = !columns_.empty() && !columns_[x].name.empty();
      const std::string name =
          is_named ? columns_[x].name : matrix_column_name(value_.shape(), facts, x);
      const bool is_quoted =
          number_from(name) || (quotes_all_rows ? x == 0 : is_marked) || splits(name);
      line += is_quoted ? quoted(csv_cell(name)) : csv_cell(name);
    }
    return line + '\n';
  }

  // Whether the reader would take the header for a row, as it may among nothing but words.
  bool hides_header() const {
    constexpr int kRowsJudged = 500;
    if (columns_.size() < 2 || value_.facts().rows.labels) return false;
    std::string text = header(false);
    for (int y = 0; y < std::min(cells_.height, kRowsJudged) && text.size() < 1 << 20; ++y)
      print_row(y, text);
    const ReadOptions options{.table = {.decimal_mark = '.'}};
    Input input(".csv", options);
    input.borrow(text);
    const Layout layout = find_layout(text, input);
    return layout.names.empty() || (layout.header_is_guessed && !columns_[0].name_is_guessed);
  }

  // Alone on its line, a cell with a space would read back as two columns.
  bool splits(std::string_view text) const {
    return cells_.width == 1 && text.find(' ') != std::string_view::npos;
  }

  void print_row(int y, std::string& text) const {
    if (const Names& labels = value_.facts().rows.labels) {
      if (y < std::ssize(*labels)) text += first_cell(csv_cell((*labels)[y]), y);
      text += delimiter_;
    }
    if (columns_.empty()) {
      for (int x = 0; x < cells_.width; ++x) {
        if (x > 0) text += delimiter_;
        print_number(cells_.at(x, y), text);
      }
    } else {
      print_cells(y, text);
    }
    text += '\n';
  }

  // A row that is only called Total must not be left out as one.
  std::string first_cell(std::string cell, int y) const {
    const std::optional<Summary> summary = summary_named(cell);
    const bool is_at_edge = y == 0 || y == cells_.height - 1;
    const bool is_at_risk =
        summary == Summary::subtotal || (summary && summary != Summary::other && is_at_edge);
    return is_at_risk ? quoted(std::move(cell)) : cell;
  }

  void print_cells(int y, std::string& text) const {
    const std::size_t start = text.size();
    bool is_blank = true;
    for (int x = 0; x < cells_.width; ++x) {
      if (x > 0) text += delimiter_;
      const double number = cells_.row<double>(y)[x];
      if (columns_[x].is_number() && !columns_[x].spellings && !std::isnan(number)) {
        print_number(number, text);
        is_blank = false;
        continue;
      }
      std::string cell = csv_cell(columns_[x], y, number);
      if (cell.empty()) continue;
      if (styles_[x].drops_groups) std::erase_if(cell, [](char c) { return c == ',' || c == '"'; });
      if ((styles_[x].quotes_words && !std::isnan(number)) || splits(cell)) cell = quoted(cell);
      text += std::exchange(is_blank, false) ? first_cell(std::move(cell), y) : cell;
    }
    // A row of empty cells would read back as a blank line, and a first of dashes as the units.
    const auto is_dash_or_gap = [&](char c) { return c == '-' || c == delimiter_; };
    if (!is_blank &&
        (y > 0 || cells_.width == 1 || !std::ranges::all_of(text.substr(start), is_dash_or_gap)))
      return;
    text.resize(start);
    for (int x = 0; x < cells_.width; ++x) text += x > 0 ? delimiter_ + std::string("NaN") : "NaN";
  }

  const Value& value_;
  ConstView cells_;
  char delimiter_;
  std::span<const Column> columns_;  // None for a matrix.
  std::vector<Style> styles_;
};

}  // namespace

std::string csv_cell(std::string_view text) {
  const bool is_guarded = needs_formula_guard(text) && !number_from(text);
  const bool is_quoted = needs_quotes(text) || (!text.empty() && is_missing_word({text}));
  if (!is_guarded && !is_quoted) return std::string(text);
  std::string cell = is_guarded ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return is_quoted ? '"' + cell + '"' : cell;
}

std::string csv_cell(const Column& column, int row, double cell) {
  std::string text = cell_text(column, row, cell);
  if (column.is_text() && !std::isnan(cell)) return csv_cell(text);
  return needs_quotes(text) ? quoted(std::move(text)) : text;
}

void write_delimited(const Value& value, char delimiter, Output& output) {
  if (is_complex(value.shape().dtype)) {
    throw Error("a cell cannot hold a complex number; use .mtx or .npy, or add an abs step");
  }
  TableWriter(value, delimiter).write(output);
}

}  // namespace warplight::io
