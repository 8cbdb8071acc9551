#include <algorithm>

#include "compute/core/depiction.hpp"
#include "compute/io/format.hpp"
#include "compute/io/kind.hpp"
#include "compute/io/table/cells.hpp"
#include "compute/io/table/rows.hpp"
#include "compute/io/text/encoding.hpp"
#include "compute/io/text/printing.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

bool looks_like_text(std::string_view head) {
  return std::ranges::none_of(head_text(head), [](unsigned char c) {
    return c < ' ' && !is_space(static_cast<char>(c)) && c != '\x1b';
  });
}

// In quotes, whether or not its characters need them.
std::string quoted_cell(std::string_view text) {
  const std::string cell = csv_cell(text);
  return cell.starts_with('"') ? cell : '"' + cell + '"';
}

// Alone on its line, text with a space would read back as two columns.
std::string table_cell(std::string_view text, bool is_alone) {
  return is_alone && text.find(' ') != std::string_view::npos ? quoted_cell(text) : csv_cell(text);
}

// Always with a name for each column, since without them labels would read back as data.
std::string header_line(const Value& value, char delimiter) {
  const Facts& facts = value.facts();
  std::string line;
  for (int x = 0; x < value.shape().cols; ++x) {
    if (x > 0 || facts.rows.labels) line += delimiter;
    const bool is_named = value.shape().kind == Kind::table && !(*facts.columns)[x].name.empty();
    const std::string name =
        is_named ? (*facts.columns)[x].name : matrix_column_name(value.shape(), facts, x);
    line += number_from(name) ? quoted_cell(name) : table_cell(name, value.shape().cols == 1);
  }
  return line + '\n';
}

void print_table_row(std::span<const double> row, std::span<const Column> columns, char delimiter,
                     std::string& text) {
  // A row of empty cells would read back as a blank line.
  const bool is_blank = std::ranges::all_of(row, [](double cell) { return std::isnan(cell); });
  for (std::size_t x = 0; x < row.size(); ++x) {
    if (x > 0) text += delimiter;
    if (std::isnan(row[x])) {
      if (is_blank) text += "NaN";
    } else if (columns[x].is_text()) {
      text += table_cell(columns[x].words[static_cast<std::size_t>(row[x])], row.size() == 1);
    } else {
      print_number(row[x], text);
    }
  }
}

void write_delimited(const Value& value, char delimiter, Output& output) {
  const ConstView view = value.host().view();
  if (is_complex(view.dtype)) {
    throw Error("a cell cannot hold a complex number; use .mtx or .npy, or add an abs step");
  }
  const Facts& facts = value.facts();
  const bool is_table = value.shape().kind == Kind::table;
  if (is_table || facts.rows.labels) output.write(header_line(value, delimiter));
  print_in_parallel(view.height, view.samples(), output, [&](int y, std::string& text) {
    if (facts.rows.labels) {
      if (y < std::ssize(*facts.rows.labels)) text += csv_cell((*facts.rows.labels)[y]);
      text += delimiter;
    }
    if (is_table) {
      print_table_row(std::span(view.row<double>(y), view.width), *facts.columns, delimiter, text);
    } else {
      for (int x = 0; x < view.width; ++x) {
        if (x > 0) text += delimiter;
        print_number(view.at(x, y), text);
      }
    }
    text += '\n';
  });
}

template <char Delimiter>
Format delimited_format(const char* name, const std::vector<std::string>& extensions) {
  return {.info = {.name = name, .extensions = extensions, .writable = {Kind::matrix, Kind::table}},
          .recognises = looks_like_text,
          .read = read_csv,
          .write = [](const Value& value, Output& to) { write_delimited(value, Delimiter, to); },
          .has_signature = false};
}

}  // namespace

std::string csv_cell(std::string_view text) {
  const bool is_guarded = needs_formula_guard(text) && !number_from(text);
  std::string cell = is_guarded ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  // Any of these might be taken for the delimiter, by a spreadsheet in some country or by us.
  const bool needs_quotes = text.find_first_of(",;|\t\r\n\"") != std::string_view::npos ||
                            text != trimmed(text) || is_comment(text, kNoDelimiter) ||
                            (!text.empty() && is_missing_word({text}));
  return needs_quotes ? '"' + cell + '"' : cell;
}

Format csv_format() { return delimited_format<','>("CSV", {".csv", ".txt", ".dat"}); }
Format tsv_format() { return delimited_format<'\t'>("TSV", {".tsv", ".tab"}); }

}  // namespace warplight::io
