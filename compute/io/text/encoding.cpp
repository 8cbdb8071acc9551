#include "compute/io/text/encoding.hpp"

#include <algorithm>

namespace warplight::io {
namespace {

bool ends_lines_in_cr(std::string_view text) {
  const std::size_t cr = text.substr(0, std::size_t{1} << 22).find('\r');
  if (cr == std::string_view::npos) return false;
  const std::size_t next = text.find_first_not_of('\r', cr);
  return next != std::string_view::npos && text[next] != '\n' &&
         text.substr(0, cr).find('\n') == std::string_view::npos;
}

}  // namespace

std::optional<std::string> converted_text(std::string_view bytes) {
  std::optional<std::string> text = utf8_from_wide(bytes);
  if (ends_lines_in_cr(text ? *text : bytes)) {
    if (!text) text = bytes;
    std::ranges::replace(*text, '\r', '\n');
  }
  return text;
}

std::string_view without_marks(std::string_view text) {
  while (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  if (text.ends_with('\x1a')) text.remove_suffix(1);
  return text;
}

std::string head_text(std::string_view head) {
  const std::optional<std::string> converted = converted_text(head);
  return std::string(without_marks(converted ? *converted : head));
}

}  // namespace warplight::io
