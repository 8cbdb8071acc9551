#include "compute/io/text/encoding.hpp"

#include "compute/io/bytes.hpp"

namespace warplight::io {
namespace {

using namespace std::string_view_literals;

struct Encoding {
  std::size_t unit_bytes = 1;
  bool is_big_endian = false;
};

Encoding encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return {4, false};
  if (bytes.starts_with("\0\0\xfe\xff"sv)) return {4, true};
  if (bytes.starts_with("\xff\xfe")) return {2, false};
  if (bytes.starts_with("\xfe\xff")) return {2, true};
  // Without a mark, UTF-16 shows in the zero that goes with each ASCII character.
  const std::string_view head = bytes.substr(0, 256);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < head.size(); ++i) zeros[i % 2] += head[i] == '\0' ? 1 : 0;
  if (std::max(zeros[0], zeros[1]) > head.size() / 4 && std::min(zeros[0], zeros[1]) == 0) {
    return {2, zeros[0] > 0};
  }
  return {};
}

std::string utf8_from_wide(std::string_view bytes, const Encoding& encoding) {
  const std::size_t count = bytes.size() / encoding.unit_bytes;
  const auto unit = [&](std::size_t i) -> char32_t {
    const char* at = bytes.data() + i * encoding.unit_bytes;
    return encoding.unit_bytes == 2 ? load<char16_t>(at, encoding.is_big_endian)
                                    : load<char32_t>(at, encoding.is_big_endian);
  };
  std::string text;
  text.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    char32_t code = unit(i);
    if (code >> 10 == 0x36 && i + 1 < count && unit(i + 1) >> 10 == 0x37) {
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit(++i) & 0x3ff));
    }
    append_utf8(code > 0x10ffff || code >> 11 == 0x1b ? U'\ufffd' : code, text);
  }
  return text;
}

bool ends_lines_in_cr(std::string_view text) {
  const std::size_t cr = text.substr(0, std::size_t{1} << 22).find('\r');
  if (cr == std::string_view::npos) return false;
  const std::size_t next = text.find_first_not_of('\r', cr);
  return next != std::string_view::npos && text[next] != '\n' &&
         text.substr(0, cr).find('\n') == std::string_view::npos;
}

}  // namespace

std::optional<std::string> converted_text(std::string_view bytes) {
  std::optional<std::string> text;
  if (const Encoding encoding = encoding_of(bytes); encoding.unit_bytes > 1) {
    text = utf8_from_wide(bytes, encoding);
  }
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
