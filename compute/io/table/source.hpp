#pragma once

#include "compute/core/facts/column.hpp"
#include "compute/io/table/parts.hpp"

namespace warplight::io {

/// Lets the columns, which are the file's from `first` on, look their cells up in its text. That
/// costs the reader nothing but a pointer for each row. `owner` keeps the text in memory.
void attach_spellings(std::span<Column> columns, int first, std::vector<Part>& parts,
                      const Layout& layout, std::shared_ptr<const void> owner);

}  // namespace warplight::io
