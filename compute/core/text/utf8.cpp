#include <algorithm>
#include <array>
#include <span>

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include "compute/core/error.hpp"
#include "compute/core/text/unicode.hpp"

namespace warplight {

namespace {

/// As UTF-8. Opening a converter for each stray byte would take longer than reading the file.
const std::string& in_windows_1252(char byte) {
  static const auto letters = [] {
    std::array<std::string, 256> all;
    for (int i = 0; i < 256; ++i) {
      const auto own = static_cast<char>(i);
      icu::UnicodeString(&own, 1, "windows-1252").toUTF8String(all.at(i));
    }
    return all;
  }();
  return letters.at(static_cast<unsigned char>(byte));
}

/// ICU's name for the encoding, if that is UTF-16 or UTF-32, and otherwise null.
const char* wide_encoding_of(std::string_view bytes) {
  constexpr int kConvincing = 30;  // A mark, or two ASCII letters among the first characters.
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int>(bytes.substr(0, 256).size()),
                 &status);
  int count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  // Lines of one digit in UTF-16 are valid UTF-32 too, though not the other way round.
  for (const std::string_view family : {"UTF-16", "UTF-32"}) {
    for (const UCharsetMatch* match : std::span(matches, count)) {
      const char* name = ucsdet_getName(match, &status);
      if (std::string_view(name).starts_with(family) &&
          ucsdet_getConfidence(match, &status) >= kConvincing)
        return name;
    }
  }
  return nullptr;
}

}  // namespace

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  std::ptrdiff_t copied = 0;
  for (std::ptrdiff_t at = 0; at < std::ssize(bytes);) {
    const std::ptrdiff_t start = at;
    UChar32 letter = 0;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"  // Within ICU's macro.
    U8_NEXT(bytes.data(), at, std::ssize(bytes), letter);
#pragma GCC diagnostic pop
    if (letter >= 0) continue;
    text.append(bytes.substr(copied, start - copied)).append(in_windows_1252(bytes[start]));
    copied = at = start + 1;
  }
  return text += bytes.substr(copied);
}

std::optional<std::string> utf8_from_wide(std::string_view bytes) {
  const char* encoding = wide_encoding_of(bytes);
  if (encoding == nullptr) return std::nullopt;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(encoding, &status));
  std::string text;
  // One call counts in 32 bits, so a large file goes in pieces.
  constexpr int kPiece = 1 << 16;
  std::u16string units;
  for (const char* next = bytes.data(); next != bytes.end() && U_SUCCESS(status) != 0;) {
    const char* end = next + std::min<std::ptrdiff_t>(bytes.end() - next, kPiece);
    units.resize(kPiece);
    char16_t* made = units.data();
    ucnv_toUnicode(from.getAlias(), &made, made + kPiece, &next, end, nullptr, 0, &status);
    icu::UnicodeString(units.data(), static_cast<int>(made - units.data())).toUTF8String(text);
  }
  if (U_FAILURE(status) != 0)
    throw Error("its text cannot be read as {}: {}", encoding, u_errorName(status));
  return text;
}

}  // namespace warplight
