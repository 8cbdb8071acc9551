#pragma once

#include "compute/io/input.hpp"
#include "compute/io/table/records.hpp"

namespace warplight::io {

/// How a file separates its cells and spells its numbers, with the records that showed it.
struct Dialect {
  char delimiter = kNoDelimiter;
  char decimal_mark = '.';
  bool knows_mark = false;     ///< If not, a comma in a later number reopens the question.
  std::vector<Record> sample;  ///< From the top, without comments and blank rows.
};

/// Throws if the text has no records, or if its numbers could mean two things.
Dialect find_dialect(std::string_view text, Input& input);

/// The mark that the first number to show one has. Throws if the numbers could mean two things.
char decimal_mark_in(std::string_view text, char delimiter);

/// The number of cells that most of these records have; the larger, in a tie.
int usual_size(std::span<const Record> records);

}  // namespace warplight::io
