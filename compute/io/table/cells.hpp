#pragma once

#include <optional>
#include <string_view>

#include "compute/core/cells/amounts.hpp"
#include "compute/io/table/records.hpp"

namespace warplight::io {

/// As amount_in, for bytes of a file, which need not be UTF-8.
std::optional<Amount> amount_in_bytes(std::string_view text, char decimal_mark);

/// The number in a cell, be it an amount or written as a program would.
std::optional<double> number_in(std::string_view text, char decimal_mark);

/// Whether it is a limit in place of a number, such as <5.
bool is_bound(std::string_view text);

/// Whether a cell has no value even among words, where "None", "-" or "NA" may mean something.
bool is_missing_word(const Cell& cell);

}  // namespace warplight::io
