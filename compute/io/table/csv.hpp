#pragma once

#include "compute/core/facts/column.hpp"
#include "compute/io/input.hpp"
#include "compute/io/output.hpp"

namespace warplight::io {

/// A row's cell as a CSV file has it. Only text is kept from becoming a formula, since an amount
/// such as -$5 is none, and would stop being a number.
std::string csv_cell(const Column& column, int row, double cell);

/// Writes a table or a matrix so that it reads back as it is.
void write_delimited(const Value& value, char delimiter, Output& output);

/// Delimited text as a table if it has a header or text, and otherwise as a matrix.
Value read_csv(Input& input);

}  // namespace warplight::io
