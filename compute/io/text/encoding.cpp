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

void append_utf8(char32_t code, std::string& text) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr char32_t kLead[] = {0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(kLead[tail] | code >> 6 * tail);
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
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

// Strictly so, since JSON has no place for a surrogate or for a longer spelling than is needed.
bool is_utf8(std::string_view bytes) {
  constexpr char32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  for (std::size_t at = 0; at < bytes.size();) {
    const auto lead = static_cast<unsigned char>(bytes[at++]);
    const int length = std::countl_one(lead);
    if (length == 0) continue;
    if (length == 1 || length > 4) return false;
    char32_t code = lead & 0x7f >> length;
    for (int i = 1; i < length; ++i, ++at) {
      if (at == bytes.size() || (bytes[at] & 0xc0) != 0x80) return false;
      code = code << 6 | (bytes[at] & 0x3f);
    }
    if (code < kLeast[length] || code > 0x10ffff || code >> 11 == 0x1b) return false;
  }
  return true;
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

std::string valid_utf8(std::string_view bytes) {
  if (is_utf8(bytes)) return std::string(bytes);
  // Windows-1252 is Latin-1, but for these 32 characters from 0x80.
  constexpr std::u32string_view kExtras = U"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::string text;
  for (const unsigned char byte : bytes) {
    append_utf8(byte >= 0x80 && byte < 0xa0 ? kExtras[byte - 0x80] : byte, text);
  }
  return text;
}

}  // namespace warplight::io
