#include "compute/core/cells/amounts.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "compute/core/cells/spellings.hpp"
#include "compute/core/text/digits.hpp"
#include "compute/core/text/text.hpp"
#include "compute/core/text/unicode.hpp"

namespace warplight {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

bool take_minus(std::string_view& text) {
  return take_prefix(text, "-") || take_prefix(text, "−") || take_prefix(text, "–");
}

/// The next group of digits, with its mark. India's groups have two digits, but for the last.
std::string_view take_group(std::string_view& text, char decimal_mark) {
  std::string_view rest = text;
  const std::string_view marks[] = {decimal_mark == '.' ? "," : ".", "'", "’", " "};
  if (std::ranges::none_of(marks, [&](std::string_view mark) { return take_prefix(rest, mark); }))
    return {};
  const std::string_view group = take_digits(rest);
  if (group.size() != 3 && !(group.size() == 2 && text[0] == ',' && rest.starts_with(',')))
    return {};
  text = rest;
  return group;
}

bool take_figure(std::string_view& text, char decimal_mark, std::string& plain) {
  const std::string_view first = take_digits(text);
  plain += first;
  if (!first.empty() && first.size() <= 3 && first[0] != '0') {
    std::size_t last_size = 3;
    for (std::string_view group; !(group = take_group(text, decimal_mark)).empty();) {
      if (group.size() == 2 && first.size() == 3) return false;
      plain += group;
      last_size = group.size();
    }
    if (last_size != 3) return false;
  }
  std::string_view fraction;
  if (take_prefix(text, {&decimal_mark, 1})) {
    fraction = take_digits(text);
    (plain += '.') += fraction;
  }
  if (first.empty() && fraction.empty()) return false;
  std::string_view rest = text;
  if (!take_prefix(rest, "e") && !take_prefix(rest, "E")) return true;
  const bool is_negative = take_minus(rest);
  if (!is_negative) take_prefix(rest, "+");
  if (const std::string_view power = take_digits(rest); !power.empty()) {
    (plain += is_negative ? "e-" : "e") += power;
    text = rest;
  }
  return true;
}

/// A name in letters needs a space beside the number, or part number PEN12 would be an amount.
std::size_t unit_size(std::string_view text, bool follows_space, bool is_before) {
  if (text.empty() || is_digit(text[0])) return 0;
  if (text[0] == '%') return 1;
  if (const std::size_t sign = currency_sign_size(text)) return sign;
  for (const std::string_view name :
       {"US$", "R$", "A$", "AU$", "C$", "CA$", "NZ$", "HK$", "S$", "MX$", "円", "元", "원"}) {
    if (text.starts_with(name)) return name.size();
  }
  const auto is_apart = [&](std::size_t size) {
    return is_before ? text.size() > size && text[size] == ' ' : follows_space;
  };
  for (const std::string_view name : {"kr.", "kr", "zł", "Kč", "Fr.", "Rs.", "Rs"}) {
    if (text.starts_with(name) && is_apart(name.size())) return name.size();
  }
  return is_apart(3) && is_currency_code(text.substr(0, 3)) ? 3 : 0;
}

void take_unit(std::string_view& text, bool is_before, std::string& unit) {
  const bool follows_space = text.starts_with(' ');
  text = trimmed(text);
  if (!unit.empty()) return;
  unit = text.substr(0, unit_size(text, follows_space, is_before));
  text = trimmed(text.substr(unit.size()));
}

}  // namespace

std::optional<std::int64_t> Amount::whole() const {
  std::int64_t exact = 0;
  const char* end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, exact);
  const std::string_view after(stop, end);
  if (error != std::errc() || after.find_first_not_of(".0") != std::string_view::npos)
    return std::nullopt;
  return exact;
}

double Amount::rest() const {
  if (std::abs(number) < kLongWhole) return 0;
  const std::optional<std::int64_t> exact = whole();
  return exact ? static_cast<double>(static_cast<long double>(*exact) - number) : 0;
}

bool Amount::is_padded() const {
  return plain.size() > 1 && plain[0] == '0' && std::ranges::all_of(plain, is_digit);
}

int Amount::final_zeros() const {
  const std::size_t last = plain.find_last_not_of('0');
  const bool has_fraction = plain.find('.') < last && plain.find('e') == std::string::npos;
  return has_fraction && unit.empty() ? static_cast<int>(plain.size() - 1 - last) : 0;
}

std::optional<Amount> amount_in(std::string_view text, char decimal_mark) {
  constexpr std::size_t kLongest = 1000;
  if (text.size() > kLongest) return std::nullopt;
  std::string narrow;
  if (!is_ascii(text)) text = narrow = narrowed(text);
  text = trimmed(text, " \t\r");

  Amount amount;
  bool has_bracket = take_prefix(text, "(");
  int minuses = int{take_minus(text)};
  if (minuses == 0) take_prefix(text, "+");
  if (!text.starts_with(' ')) take_unit(text, true, amount.unit);
  if (!amount.unit.empty()) {
    has_bracket = has_bracket || take_prefix(text, "(");
    minuses += int{take_minus(text)};
  }
  if (!take_figure(text, decimal_mark, amount.plain)) return std::nullopt;
  // After a whole number, a minus is more likely a grade or an open range.
  if (amount.plain.find('.') != std::string::npos) minuses += int{take_minus(text)};
  take_unit(text, false, amount.unit);
  if (has_bracket) {
    if (!take_prefix(text, ")")) return std::nullopt;
    take_unit(text, false, amount.unit);
    ++minuses;
  }
  if (!text.empty() || minuses > 1) return std::nullopt;
  if (minuses == 1) amount.plain.insert(0, 1, '-');
  const char* end = amount.plain.data() + amount.plain.size();
  if (std::from_chars(amount.plain.data(), end, amount.number).ec != std::errc())
    return std::nullopt;
  return amount;
}

std::string_view without_bound(std::string_view text) {
  for (const std::string_view sign : {"<=", ">=", "<", ">", "≤", "≥", "~"}) {
    if (take_prefix(text, sign)) return trimmed(text);
  }
  return text;
}

bool is_missing_number(std::string_view text) {
  constexpr std::string_view kSpellings[] = {"",        "na",    "n/a",     "n.a.", "<na>", "null",
                                             "none",    "nil",   "missing", "\\n",  "nan",  "nat",
                                             "-",       "--",    "–",       "—",    "?",    ".",
                                             "#div/0!", "#num!", "#value!", "#n/a", "#ref!"};
  return text.size() <= 12 && std::ranges::count(kSpellings, trimmed(caseless(text), " \t\r")) > 0;
}

void print_number(double value, std::string& text) {
  if (std::isnan(value)) {
    text += "NaN";
    return;
  }
  std::array<char, 32> digits{};
  char* const end = digits.data() + digits.size();
  // A count of 100000 is shorter as 1e+05, but other programs expect an integer. Past 2^53 it is
  // the other way: all the digits would claim to be an exact id.
  const auto format =
      std::abs(value) < kLongWhole ? std::chars_format::fixed : std::chars_format::scientific;
  const auto result = value == std::trunc(value) ? std::to_chars(digits.data(), end, value, format)
                                                 : std::to_chars(digits.data(), end, value);
  text.append(digits.data(), result.ptr);
}

}  // namespace warplight
