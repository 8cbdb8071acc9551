#pragma once

#include "compute/io/table/dialect.hpp"

namespace warplight::io {

/// Where the data of a delimited file is, and what its columns are.
struct Layout {
  char delimiter = kNoDelimiter;
  char decimal_mark = '.';
  bool knows_mark = false;
  std::string_view body;           ///< The rows of data, with any comments between them.
  int columns = 0;                 ///< Cells in a row, the row's label included.
  int fewest_cells = 0;            ///< A row may leave out the empty cells after these.
  int blank_columns = 0;           ///< On the left, with nothing in them in the first rows.
  std::vector<std::string> names;  ///< One for each column, or none without a header.
  std::vector<bool> is_text;       ///< As far as the first rows show.
  std::vector<bool> quotes_words;  ///< As R does, whose NA without quotes is a missing word.
  bool has_row_labels = false;     ///< The first column names the rows.
  bool header_is_guessed = false;  ///< It could as well be a row.
};

/// Works the layout out from the first few hundred rows, and notes what it passes over.
Layout find_layout(std::string_view text, Input& input);

}  // namespace warplight::io
