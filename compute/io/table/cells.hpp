#pragma once

#include <optional>
#include <string_view>

#include "compute/io/table/records.hpp"

namespace warplight::io {

/// The number in a cell. It may have a typographic minus, and marks between groups of thousands.
std::optional<double> number_in(std::string_view text, char decimal_mark);

/// Whether this is how people and programs write "no value" among numbers.
bool is_missing_number(std::string_view text);

/// The same among words, where "None" or "-" may well mean something.
bool is_missing_word(const Cell& cell);

}  // namespace warplight::io
