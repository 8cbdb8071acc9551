#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplight::user {

struct Token {
  enum class Kind : std::uint8_t { word, number, text, comment, directive, mark };

  Kind kind = Kind::mark;
  std::string_view text;
  std::size_t offset = 0;
  int line = 1;
  int column = 1;
};

/// Splits C++ well enough to find declarations and to colour it. Anything is accepted.
std::vector<Token> tokens_of(std::string_view source);

}  // namespace warplight::user
