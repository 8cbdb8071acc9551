#include <map>
#include <string>

#include <unicode/dtfmtsym.h>

#include "compute/core/cells/times.hpp"
#include "compute/core/text/text.hpp"
#include "compute/core/text/unicode.hpp"

namespace warplight {
namespace {

using Names = std::map<std::string, int, std::less<>>;

void add_names(Names& names, const icu::UnicodeString* list, std::int32_t count) {
  for (int i = 0; i < count; ++i) {
    std::string name;
    list[i].toUTF8String(name);
    names.emplace(trimmed(caseless(name), "."), i + 1);
  }
}

void add_english(Names& names, std::string_view list) {
  int number = 0;
  for (const std::string& name : split(list, ' ')) {
    names.emplace(name, ++number);
    names.emplace(name.substr(0, 3), number);
  }
}

struct Calendar {
  Names months = {{"sept", 9}, {"mrz", 3}};
  Names weekdays;

  // Croatian is absent, since its "listopad" is not the month that Poland's is.
  Calendar() {
    // English dates are the common ones, and must not depend on which locales ICU was built with.
    add_english(
        months,
        "january february march april may june july august september october november december");
    add_english(weekdays, "sunday monday tuesday wednesday thursday friday saturday");
    using Symbols = icu::DateFormatSymbols;
    for (const char* language : {"de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "fi", "pl",
                                 "cs", "hu", "ro", "tr", "ru", "uk", "el", "id"}) {
      UErrorCode status = U_ZERO_ERROR;
      const Symbols symbols(icu::Locale(language), status);
      if (U_FAILURE(status) != 0) continue;
      for (const auto context : {Symbols::FORMAT, Symbols::STANDALONE}) {
        for (const auto width : {Symbols::WIDE, Symbols::ABBREVIATED}) {
          std::int32_t count = 0;
          const icu::UnicodeString* list = symbols.getMonths(count, context, width);
          add_names(months, list, count);
          list = symbols.getWeekdays(count, context, width);
          add_names(weekdays, list, count);
        }
      }
    }
  }
};

const Calendar& calendar() {
  static const Calendar names;
  return names;
}

}  // namespace

int month_named(std::string_view word) {
  if (word.size() < 3) return 0;
  const auto found = calendar().months.find(word);
  return found != calendar().months.end() ? found->second : 0;
}

bool names_weekday(std::string_view word) {
  return word.size() > 1 && calendar().weekdays.contains(word);
}

}  // namespace warplight
