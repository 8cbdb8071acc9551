#include "compute/io/text/scanning.hpp"

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cstdlib>
#include <limits>

#include "compute/io/text/encoding.hpp"

namespace warplight::io {
namespace {

// Counts and short measurements fill most files, and need none of from_chars' machinery: their
// digits and their power of ten are exact in a double, so one division rounds correctly.
const char* scan_short_decimal(const char* from, const char* end, double& value,
                               char decimal_mark) {
  constexpr double kPowers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
  const bool is_negative = from < end && *from == '-';
  const char* at = from + int{is_negative};
  std::int64_t digits = 0;
  const auto take_digits = [&] {
    int count = 0;
    for (; count < 7 && at < end && is_digit(*at); ++count) digits = digits * 10 + (*at++ - '0');
    return count;
  };
  if (take_digits() == 0) return nullptr;
  int decimals = 0;
  if (at < end && *at == decimal_mark) {
    ++at;
    decimals = take_digits();
  }
  if (at < end && (is_digit(*at) || *at >= 'A')) return nullptr;  // more digits, or an exponent
  value = static_cast<double>(digits);
  if (decimals > 0) value /= kPowers[decimals];
  if (is_negative) value = -value;
  return at;
}

/// What is too large or too small for a double becomes infinity or zero.
const char* scan_with_point(const char* from, const char* end, double& value) {
  const auto [stop, error] = std::from_chars(from, end, value);
  if (error == std::errc::result_out_of_range) {
    static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    value = strtod_l(std::string(from, stop).c_str(), nullptr, plain);
  }
  return error == std::errc::invalid_argument ? nullptr : stop;
}

const char* scan_decimal(const char* from, const char* end, double& value, char decimal_mark) {
  if (decimal_mark == '.') return scan_with_point(from, end, value);
  std::string copy(from, std::find_if(from, end, [&](char letter) {
                     return letter != decimal_mark && !is_digit(letter) && letter != '+' &&
                            letter != '-' && std::isalpha(static_cast<unsigned char>(letter)) == 0;
                   }));
  std::ranges::replace(copy, decimal_mark, '.');
  const char* stop = scan_with_point(copy.data(), copy.data() + copy.size(), value);
  return stop != nullptr ? from + (stop - copy.data()) : nullptr;
}

// `mark` is at a D that follows a number.
const char* scan_fortran_exponent(const char* from, const char* mark, const char* end,
                                  double& value, char decimal_mark) {
  std::string copy(from, std::min<std::size_t>(end - from, mark - from + 8));
  copy[mark - from] = 'e';
  const char* stop = scan_decimal(copy.data(), copy.data() + copy.size(), value, decimal_mark);
  // Fortran always signs the exponent, and "3D5" is more likely a name.
  const bool is_signed = mark + 1 < end && (mark[1] == '+' || mark[1] == '-');
  const bool has_fraction = std::find(from, mark, decimal_mark) != mark;
  return is_signed || has_fraction ? from + (stop - copy.data()) : nullptr;
}

}  // namespace

const char* scan_number(const char* from, const char* end, double& value, char decimal_mark) {
  if (end - from > 1 && from[0] == '+' && from[1] != '-') ++from;
  if (const char* stop = scan_short_decimal(from, end, value, decimal_mark)) return stop;
  const char* stop = scan_decimal(from, end, value, decimal_mark);
  if (stop != nullptr && stop < end && (*stop == 'D' || *stop == 'd')) {
    return scan_fortran_exponent(from, stop, end, value, decimal_mark);
  }
  return stop;
}

std::optional<double> number_from(std::string_view word) {
  double value = 0;
  const char* end = word.data() + word.size();
  if (word.empty() || scan_number(word.data(), end, value) != end) return std::nullopt;
  return value;
}

std::optional<std::int64_t> count_from(std::string_view word) {
  if (word.empty() || !std::ranges::all_of(word, is_digit)) return std::nullopt;
  std::int64_t count = std::numeric_limits<std::int64_t>::max();
  std::from_chars(word.data(), word.data() + word.size(), count);
  return count;
}

std::vector<std::string_view> pieces_of(std::string_view text) {
  constexpr std::size_t kPieceBytes = std::size_t{1} << 20;
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t size = std::min(text.find('\n', kPieceBytes), text.size() - 1) + 1;
    pieces.push_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  return pieces;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  std::string shown = valid_utf8(trimmed(text.substr(0, 4096)));
  if (shown.size() > kLongest) {
    std::size_t cut = kLongest;
    while ((shown[cut] & 0xc0) == 0x80) --cut;  // not inside a character
    shown.resize(cut);
    shown += "…";
  }
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' '; }, ' ');
  return '"' + shown + '"';
}

}  // namespace warplight::io
