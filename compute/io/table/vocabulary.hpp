#pragma once

// The words that tell a table's header, units and totals from its rows.

#include <cstdint>
#include <optional>
#include <string_view>

namespace warplight::io {

/// Whether it has a word that is usual in the name of a column.
bool sounds_like_heading(std::string_view text);

/// Such as "kg", "m/s^2", "seconds" or anything in brackets.
bool is_unit(std::string_view text);

enum class Summary : std::uint8_t { sum, subtotal, mean, other };

/// What a row that begins with this cell claims to hold, if it is not a row like the others.
std::optional<Summary> summary_named(std::string_view text);

}  // namespace warplight::io
