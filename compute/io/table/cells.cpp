#include "compute/io/table/cells.hpp"

#include <algorithm>

#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

std::optional<double> plain_number(std::string_view text, char decimal_mark) {
  double value = 0;
  const char* end = text.data() + text.size();
  if (scan_number(text.data(), end, value, decimal_mark) != end) return std::nullopt;
  return value;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

bool take_group_mark(std::string_view& text, char decimal_mark) {
  // The no-break spaces are those of UTF-8, and then that of Windows-1252.
  const std::string_view marks[] = {
      decimal_mark == '.' ? "," : ".", "'", "’", " ", "\u00a0", "\u202f", "\u2009", "\xa0"};
  return std::ranges::any_of(marks, [&](std::string_view mark) { return take_prefix(text, mark); });
}

std::string_view without_padding(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  text = trimmed(text);
  while (take_prefix(text, kNoBreakSpace)) continue;
  while (text.ends_with(kNoBreakSpace)) text.remove_suffix(kNoBreakSpace.size());
  return text;
}

}  // namespace

std::optional<double> number_in(std::string_view text, char decimal_mark) {
  if (text.empty()) return std::nullopt;
  if (const std::optional<double> number = plain_number(text, decimal_mark)) return number;

  text = without_padding(text);
  std::string plain = take_prefix(text, "-") || take_prefix(text, "−") ? "-" : "";
  if (plain.empty()) take_prefix(text, "+");
  const std::string_view first = take_digits(text);
  if (first.empty()) return std::nullopt;
  plain += first;
  while (take_group_mark(text, decimal_mark)) {
    const std::string_view group = take_digits(text);
    if (group.size() != 3 || first.size() > 3 || first[0] == '0') return std::nullopt;
    plain += group;
  }
  return plain_number(plain.append(text), decimal_mark);
}

bool is_missing_number(std::string_view text) {
  constexpr std::string_view kSpellings[] = {
      "",  "na", "n/a", "n.a.", "<na>", "null", "none",    "nil",   "missing", "\\n",
      "-", "--", "–",   "—",    "?",    ".",    "#div/0!", "#num!", "#value!", "#n/a"};
  return text.size() <= 8 && std::ranges::count(kSpellings, lower_case(without_padding(text))) > 0;
}

bool is_missing_word(const Cell& cell) {
  constexpr std::string_view kSpellings[] = {"NA", "N/A", "#N/A", "NaN", "NULL"};
  return cell.text.empty() || (cell.quote == 0 && std::ranges::count(kSpellings, cell.text) > 0);
}

}  // namespace warplight::io
