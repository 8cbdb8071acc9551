#pragma once

#include <string_view>

namespace warplight {

/// The month from 1 that a caseless word names, in full or in short; otherwise 0.
int month_named(std::string_view word);

/// Whether a caseless word names a day of the week.
bool names_weekday(std::string_view word);

}  // namespace warplight
