#pragma once

// Text that looks the same is the same, however it was typed.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplight {

bool is_ascii(std::string_view text);

/// With full-width letters and signs, and the digits of any script, as those of ASCII, and with
/// each kind of space as a plain one.
std::string narrowed(std::string_view text);

/// What a word is compared by: narrowed, with its accents composed, and with none but plain spaces
/// left at its ends.
std::string key_form(std::string_view text);

/// The same, in no letter case.
std::string caseless(std::string_view text);

/// The caseless words of a name such as from_id, FromNodeId or node2, without its digits.
std::vector<std::string> words_in_name(std::string_view name);

/// How many bytes of a currency's sign begin `text`, if any.
std::size_t currency_sign_size(std::string_view text);

/// Whether three letters are the ISO 4217 code of a currency in use.
bool is_currency_code(std::string_view text);

/// Each byte that is no part of a character in UTF-8 gets its meaning in Windows-1252. The rest
/// stay as they are, so a Latin-1 file name does not spoil the sentence around it.
std::string valid_utf8(std::string_view bytes);

/// Text that is in UTF-16 or UTF-32, as UTF-8. Nothing for any other.
std::optional<std::string> utf8_from_wide(std::string_view bytes);

}  // namespace warplight
