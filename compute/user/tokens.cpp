#include "compute/user/tokens.hpp"

#include <algorithm>

#include "compute/core/text/digits.hpp"

namespace warplight::user {
namespace {

bool is_word_letter(char letter) {
  const auto lower = static_cast<char>(letter | 0x20);
  return is_digit(letter) || (lower >= 'a' && lower <= 'z') || letter == '_' ||
         (letter & 0x80) != 0;
}

std::size_t quoted_length(std::string_view rest) {
  std::size_t end = 1;
  while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n')
    end += rest[end] == '\\' ? 2 : 1;
  return std::min(end + 1, rest.size());
}

std::size_t number_length(std::string_view rest) {
  std::size_t end = 1;
  for (; end < rest.size(); ++end) {
    const bool is_exponent_sign =
        (rest[end] == '-' || rest[end] == '+') && (rest[end - 1] | 0x20) == 'e';
    if (!is_word_letter(rest[end]) && rest[end] != '.' && rest[end] != '\'' && !is_exponent_sign)
      break;
  }
  return end;
}

/// The kind and the length of the token with which `rest` begins.
std::pair<Token::Kind, std::size_t> first_token(std::string_view rest) {
  using Kind = Token::Kind;
  const auto word_length = [&] {
    return static_cast<std::size_t>(std::find_if_not(rest.begin() + 1, rest.end(), is_word_letter) -
                                    rest.begin());
  };
  if (rest.starts_with("//")) return {Kind::comment, std::min(rest.find('\n'), rest.size())};
  if (rest.starts_with("/*"))
    return {Kind::comment, std::min(rest.find("*/", 2), rest.size() - 2) + 2};
  if (rest[0] == '#') return {Kind::directive, word_length()};
  if (rest[0] == '"' || rest[0] == '\'') return {Kind::text, quoted_length(rest)};
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    return {Kind::number, number_length(rest)};
  }
  if (is_word_letter(rest[0])) return {Kind::word, word_length()};
  return {Kind::mark, 1};
}

}  // namespace

std::vector<Token> tokens_of(std::string_view source) {
  std::vector<Token> tokens;
  int line = 1;
  int column = 1;
  for (std::size_t offset = 0; offset < source.size();) {
    const auto [kind, length] = first_token(source.substr(offset));
    const std::string_view text = source.substr(offset, length);
    if (static_cast<unsigned char>(text[0]) > ' ')
      tokens.push_back({kind, text, offset, line, column});
    for (const char letter : text) {
      column = letter == '\n' ? 1 : column + 1;
      line += letter == '\n' ? 1 : 0;
    }
    offset += length;
  }
  return tokens;
}

}  // namespace warplight::user
