#pragma once

#include <cstdint>
#include <string>

namespace warplight::presenter {

enum class Edit : std::uint8_t {
  left,
  right,
  up,
  down,
  home,
  end,
  erase_before,
  erase_after,
  new_line,
  indent
};

/// A cursor in UTF-8 text, which it changes in place. It never rests within a letter.
class CodeCursor {
 public:
  void type(std::string& text, char32_t letter);
  void apply(std::string& text, Edit edit);
  /// Both count from 0, and the column in letters. It stops at the end of the line or the text.
  void go_to(const std::string& text, int line, int column);

  int line_in(const std::string& text) const;
  int column_in(const std::string& text) const;

 private:
  std::size_t start_of_line(const std::string& text) const;
  void step(const std::string& text, int direction);
  void insert(std::string& text, const std::string& more);

  std::size_t at_ = 0;
};

}  // namespace warplight::presenter
