#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warplight {

/// "1.5 MB", in powers of 1000.
std::string bytes_text(double bytes);

/// "0.084 ms" or "1.20 s": about three significant digits.
std::string duration_text(double milliseconds);

/// A rate such as GB/s, without its unit; nothing for zero.
std::string rate_text(double rate);

/// "2.5× faster" for 2.5, and "4.0× slower" for 0.25.
std::string speed_text(double ratio);

/// `text` as it must be written within HTML or SVG, or an attribute of theirs, to stay text.
std::string html_text(std::string_view text);

/// Text from a file or its name, with control characters spelled out, so that a terminal shows them
/// and does not obey them.
std::string printable(std::string_view text);

/// "a, b or c", with `last_word` before the last item.
std::string list_text(std::span<const std::string> items, std::string_view last_word = "or");

/// `; did you mean "x"?` if one of `known` is close to `word`, and otherwise nothing.
std::string suggestion_text(std::string_view word, std::span<const std::string> known);

/// The number that the whole of `text` spells, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// Only A to Z change, whatever the locale.
std::string lower_case(std::string_view text);

std::string_view trimmed(std::string_view text, std::string_view blanks = " ");

std::vector<std::string> split(std::string_view text, char separator);
/// What stands between blanks and any of `separators`. None is empty.
std::vector<std::string> words_in(std::string_view text, std::string_view separators = {});

}  // namespace warplight
