#include "compute/core/text/unicode.hpp"

#include <algorithm>
#include <set>

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucurr.h>
#include <unicode/unistr.h>

#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"

namespace warplight {
namespace {

icu::UnicodeString decoded(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}

std::string encoded(const icu::UnicodeString& text) {
  std::string bytes;
  text.toUTF8String(bytes);
  return bytes;
}

const icu::Normalizer2& normaliser(const icu::Normalizer2* (*instance)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* found = instance(status);
  if (found == nullptr) throw Error("ICU lacks its data ({}); reinstall it", u_errorName(status));
  return *found;
}

// NFKC as a whole would also make 2² into 22.
icu::UnicodeString narrow(const icu::UnicodeString& text) {
  icu::UnicodeString plain;
  for (std::int32_t at = 0; at < text.length(); at = text.moveIndex32(at, 1)) {
    const UChar32 letter = text.char32At(at);
    const std::int32_t form = u_getIntPropertyValue(letter, UCHAR_DECOMPOSITION_TYPE);
    icu::UnicodeString usual(letter);
    if (u_isdigit(letter) != 0) {
      usual = static_cast<UChar32>('0' + u_charDigitValue(letter));
    } else if (u_charType(letter) == U_SPACE_SEPARATOR) {
      usual = u' ';
    } else if (form == U_DT_WIDE || form == U_DT_NARROW) {
      normaliser(icu::Normalizer2::getNFKCInstance).getDecomposition(letter, usual);
    }
    plain += usual;
  }
  return plain;
}

icu::UnicodeString composed(std::string_view text) {
  icu::UnicodeString whole = decoded(text);
  const auto is_padding = [](UChar32 letter) {
    return letter > 0x7f && (u_isUWhiteSpace(letter) != 0 || letter == 0x200b || letter == 0xfeff);
  };
  std::int32_t first = 0;
  std::int32_t end = whole.length();
  while (first < end && is_padding(whole[first])) ++first;
  while (first < end && is_padding(whole[end - 1])) --end;
  UErrorCode status = U_ZERO_ERROR;
  return normaliser(icu::Normalizer2::getNFCInstance)
      .normalize(narrow(whole.retainBetween(first, end)), status);
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string narrowed(std::string_view text) {
  return is_ascii(text) ? std::string(text) : encoded(narrow(decoded(text)));
}

std::string key_form(std::string_view text) {
  return is_ascii(text) ? std::string(text) : encoded(composed(text));
}

std::string caseless(std::string_view text) {
  return is_ascii(text) ? lower_case(text) : encoded(composed(text).foldCase());
}

std::vector<std::string> words_in_name(std::string_view name) {
  std::vector<std::string> words(1);
  bool follows_small = false;
  for (const char c : key_form(name)) {
    const bool is_capital = c >= 'A' && c <= 'Z';
    const bool is_small = c >= 'a' && c <= 'z';
    const bool is_letter = is_capital || is_small || (c & 0x80) != 0;
    if (!is_letter || (is_capital && follows_small)) words.emplace_back();
    if (is_letter) words.back() += c;
    follows_small = is_small;
  }
  std::erase(words, "");
  for (std::string& word : words) word = caseless(word);
  return words;
}

std::size_t currency_sign_size(std::string_view text) {
  if (text.empty() || is_ascii(text.substr(0, 1))) return text.starts_with('$') ? 1 : 0;
  const UChar32 sign = decoded(text.substr(0, 4)).char32At(0);
  return u_charType(sign) == U_CURRENCY_SYMBOL ? U8_LENGTH(sign) : 0;
}

bool is_currency_code(std::string_view text) {
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  if (text.size() != 3 || !std::ranges::all_of(text, is_capital)) return false;
  static const std::set<std::string, std::less<>> all_codes = [] {
    std::set<std::string, std::less<>> codes;
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUEnumerationPointer all(
        ucurr_openISOCurrencies(UCURR_COMMON | UCURR_NON_DEPRECATED, &status));
    while (const char* code = uenum_next(all.getAlias(), nullptr, &status)) codes.insert(code);
    return codes;
  }();
  return all_codes.contains(text);
}

}  // namespace warplight
