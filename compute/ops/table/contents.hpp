#pragma once

// What a column holds beyond its f64 cells. Only the host can tell, so these are for the columns
// that need them.

#include "compute/core/cells/spellings.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {

std::vector<double> download_column(const Dispatcher& dispatcher, const ConstCells& table,
                                    int column);
void upload_column(const Dispatcher& dispatcher, const std::vector<double>& numbers,
                   const Cells& table, int column);

/// Which of a column's words some row holds. A filter leaves the others in the list.
std::vector<bool> used_words(const Dispatcher& dispatcher, int input, int column);

/// Throws if the words of a column of the first input have no one order.
void require_order(const Dispatcher& dispatcher, int column);

/// For each row, what its cell lacks of its exact value. Empty if none lacks anything.
std::vector<double> rests_of(const Column& column);

/// The same, or else the zeros that end its fraction, by which 1.10 is another key than 1.1.
std::vector<double> marks_of(const Column& column);

/// The one way to write an id that `text` spells: 7 for 7.0, but 007 and 1.10 as they are.
std::string plain_id(const std::string& text, DayOrder order);

/// A column of any type as one of text, which can be matched with another.
struct AsText {
  AsText(const Dispatcher& dispatcher, int input, int index);

  Column column;
  Array<double> cells;  ///< Empty where the table's own cells index the words.
};

/// Whether any column has spellings, which a step that moves rows must move too.
bool has_spellings(const Columns& columns);

}  // namespace warplight::ops
