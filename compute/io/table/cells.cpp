#include "compute/io/table/cells.hpp"

#include <algorithm>

#include "compute/core/text/unicode.hpp"
#include "compute/io/text/encoding.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {

std::optional<Amount> amount_in_bytes(std::string_view text, char decimal_mark) {
  return is_ascii(text) ? amount_in(text, decimal_mark) : amount_in(valid_utf8(text), decimal_mark);
}

std::optional<double> number_in(std::string_view text, char decimal_mark) {
  if (text.empty()) return std::nullopt;
  double value = 0;
  const char* end = text.data() + text.size();
  if (scan_number(text.data(), end, value, decimal_mark) == end) return value;
  const std::optional<Amount> amount = amount_in_bytes(text, decimal_mark);
  return amount ? std::optional(amount->number) : std::nullopt;
}

bool is_bound(std::string_view text) {
  const std::string_view figure = without_bound(text);
  return figure.size() < text.size() && (number_in(figure, '.') || number_in(figure, ','));
}

bool is_missing_word(const Cell& cell) {
  constexpr std::string_view kSpellings[] = {"N/A", "#N/A", "NaN", "NULL"};
  return cell.text.empty() || (cell.quote == 0 && std::ranges::count(kSpellings, cell.text) > 0);
}

}  // namespace warplight::io
