#include "compute/core/utf8.hpp"

#include <bit>

namespace warplight {
namespace {

/// The bytes of the first character, or 0 if it is not UTF-8. Strictly so, since JSON has no place
/// for a surrogate or for a longer spelling than is needed.
std::size_t character_length(std::string_view bytes) {
  constexpr char32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(bytes.front());
  const std::size_t length = std::countl_one(lead);
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > bytes.size()) return 0;
  char32_t code = lead & 0x7f >> length;
  for (const char next : bytes.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  return code < kLeast[length] || code > 0x10ffff || code >> 11 == 0x1b ? 0 : length;
}

}  // namespace

void append_utf8(char32_t code, std::string& text) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr char32_t kLead[] = {0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(kLead[tail] | code >> 6 * tail);
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

std::string valid_utf8(std::string_view bytes) {
  // Windows-1252 is Latin-1, but for these 32 characters from 0x80.
  constexpr std::u32string_view kExtras = U"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::string text;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < bytes.size();) {
    const std::size_t length = character_length(bytes.substr(at));
    at += length;
    if (length > 0) continue;
    text += bytes.substr(copied, at - copied);
    const auto byte = static_cast<unsigned char>(bytes[at]);
    append_utf8(byte < 0xa0 ? kExtras[byte - 0x80] : byte, text);
    copied = ++at;
  }
  return text += bytes.substr(copied);
}

}  // namespace warplight
