#pragma once

// What type each column of a parsed file has.

#include "compute/core/facts/column.hpp"
#include "compute/io/table/parts.hpp"

namespace warplight::io {

/// Returns whether any column that seemed to hold numbers turns out to hold text.
bool mark_text_columns(const std::vector<Part>& parts, Layout& layout, Input& input);

/// Whether a matrix would lose something: an id's last digits, or a currency.
bool needs_spellings(const std::vector<Part>& parts);

/// Describes the columns from `first` up to `end`. A cell of text becomes an index into its whole
/// column's words, or a time.
std::vector<Column> make_columns(std::vector<Part>& parts, const Layout& layout, int first, int end,
                                 Input& input);

/// Lets the columns, which are the file's from `first` on, look their cells up in its text. That
/// costs the reader nothing but a pointer for each row. `owner` keeps the text in memory.
void attach_spellings(std::span<Column> columns, int first, std::vector<Part>& parts,
                      const Layout& layout, std::shared_ptr<const void> owner);

}  // namespace warplight::io
