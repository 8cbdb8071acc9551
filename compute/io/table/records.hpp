#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplight::io {

/// As a delimiter: any run of spaces and tabs.
inline constexpr char kBlanks = ' ';
/// As a delimiter: there is only one column.
inline constexpr char kNoDelimiter = '\n';

struct Cell {
  std::string_view text;  ///< Without the blanks or quotes around it; inner quotes are doubled.
  char quote = 0;

  /// What the cell says, as UTF-8.
  std::string word() const;
  /// Whether it would say the same without its quotes, so that they may mark it as text.
  bool has_needless_quotes() const;
};

/// One row of delimited text. Line ends within quotes are part of it.
struct Record {
  const char* start = nullptr;
  std::vector<Cell> cells;
  bool follows_blank_row = false;

  int size() const { return static_cast<int>(cells.size()); }
  /// How many cells there are up to the last that holds something.
  int extent() const;
  /// How many cells hold something.
  int filled() const;
  /// The first cell that holds something, which there must be.
  const Cell& first_filled() const;
};

/// Removes the first record from `text`. Throws LineError at a quote that is never closed.
void take_record(std::string_view& text, char delimiter, Record& record);

/// Whether the first line of `text` begins as a comment does.
bool is_comment(std::string_view text, char delimiter);

/// Whether a spreadsheet would run this text, even once apostrophes before it are removed.
bool needs_formula_guard(std::string_view text);

}  // namespace warplight::io
