#include "app/presenter/code_cursor.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>

namespace warplight::presenter {
namespace {

bool starts_a_letter(char byte) { return (byte & 0xC0) != 0x80; }

}  // namespace

std::size_t CodeCursor::start_of_line(const std::string& text) const {
  return at_ == 0 ? 0 : text.rfind('\n', at_ - 1) + 1;
}

int CodeCursor::line_in(const std::string& text) const {
  return static_cast<int>(std::ranges::count(std::string_view(text).substr(0, at_), '\n'));
}

int CodeCursor::column_in(const std::string& text) const {
  return static_cast<int>(std::ranges::count_if(
      std::string_view(text).substr(0, at_).substr(start_of_line(text)), starts_a_letter));
}

void CodeCursor::step(const std::string& text, int direction) {
  while (direction < 0 ? at_ > 0 : at_ < text.size()) {
    at_ += direction;
    if (starts_a_letter(text[at_])) return;
  }
}

void CodeCursor::go_to(const std::string& text, int line, int column) {
  at_ = 0;
  for (; line > 0 && text.find('\n', at_) != std::string::npos; --line)
    at_ = text.find('\n', at_) + 1;
  for (; column > 0 && at_ < text.size() && text[at_] != '\n'; --column) step(text, 1);
}

void CodeCursor::insert(std::string& text, const std::string& more) {
  text.insert(at_, more);
  at_ += more.size();
}

void CodeCursor::type(std::string& text, char32_t letter) {
  insert(text,
         std::filesystem::path(std::u32string(1, letter)).string());  // A path converts to UTF-8.
}

void CodeCursor::apply(std::string& text, Edit edit) {
  const std::size_t before = at_;
  const std::size_t start = start_of_line(text);
  switch (edit) {
    case Edit::left: return step(text, -1);
    case Edit::right: return step(text, 1);
    case Edit::up: return go_to(text, line_in(text) - 1, column_in(text));
    case Edit::down: return go_to(text, line_in(text) + 1, column_in(text));
    case Edit::home: return go_to(text, line_in(text), 0);
    case Edit::end: return go_to(text, line_in(text), std::numeric_limits<int>::max());
    case Edit::indent: return insert(text, "  ");
    case Edit::new_line:
      return insert(
          text, '\n' + std::string(std::min(text.find_first_not_of(' ', start), at_) - start, ' '));
    case Edit::erase_before:
    case Edit::erase_after:
      step(text, edit == Edit::erase_before ? -1 : 1);
      text.erase(std::min(at_, before), std::max(at_, before) - std::min(at_, before));
      at_ = std::min(at_, before);
  }
}

}  // namespace warplight::presenter
