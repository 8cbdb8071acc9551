#pragma once

// Numbers as people write them in cells.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warplight {

/// From here on, f64 cannot tell each whole number from the next.
inline constexpr double kLongWhole = 0x1p53;

struct Amount {
  double number = 0;
  std::string plain;  ///< In ASCII, with a decimal point and no groups: "-1234.50".
  std::string unit;   ///< A currency or "%". 12% is the number 12.

  /// Its exact value, if that is whole and fits.
  std::optional<std::int64_t> whole() const;
  /// What `number` lacks of a whole number's exact value.
  double rest() const;
  /// Whether it is whole and has a zero in front, as a postal code may.
  bool is_padded() const;
  /// The zeros that end a fraction, and tell version 1.10 from 1.1. There are none in 1.0.
  int final_zeros() const;
};

/// The number in a cell. It may have a currency or a percent sign, marks between groups of digits,
/// the digits of any script, and a typographic minus, a minus after it or an accountant's brackets.
std::optional<Amount> amount_in(std::string_view text, char decimal_mark = '.');

/// What follows the sign of a limit such as <5 or ≥ 100; without one, all of `text`.
std::string_view without_bound(std::string_view text);

/// Whether this is how people and programs write "no value" among numbers or dates.
bool is_missing_number(std::string_view text);

/// Appends the shortest text that reads back as exactly `value`.
void print_number(double value, std::string& text);

}  // namespace warplight
