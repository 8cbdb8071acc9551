#pragma once

#include <cstring>

#include "compute/core/text/digits.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::io {

// The standard library's versions of these depend on the locale.
inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes the first line from `text` and returns it without its LF.
inline std::string_view take_line(std::string_view& text) {
  const std::size_t end = text.find('\n');
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  return line;
}

/// Removes the first word from `text` and returns it. It is empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  std::size_t size = 0;
  while (size < text.size() && !is_space(text[size])) ++size;
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

/// Reads the number that starts at `from` and returns its end, or null if there is none. It is
/// correctly rounded, and may have a plus sign or Fortran's D before its exponent.
const char* scan_number(const char* from, const char* end, double& value, char decimal_mark = '.');

/// The number that the whole of `word` spells.
std::optional<double> number_from(std::string_view word);

/// The whole number that `word` spells in digits, or the largest there is if it is larger.
std::optional<std::int64_t> count_from(std::string_view word);

/// Cuts `text` after line ends, into pieces that are each worth a thread's while.
std::vector<std::string_view> pieces_of(std::string_view text);

/// Part of a file, in quotes and short enough for a message.
std::string excerpt(std::string_view text);

}  // namespace warplight::io
