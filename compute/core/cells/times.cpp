#include "compute/core/cells/times.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include <fmt/core.h>

#include "compute/core/text/digits.hpp"
#include "compute/core/text/text.hpp"
#include "compute/core/text/unicode.hpp"

namespace warplight {
namespace {

constexpr int kDay = 86'400;

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c & 0x80) != 0; }

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

struct Field {
  int value = 0;
  int digits = 0;
  char mark = 0;  ///< What follows it.
};

Field take_field(std::string_view& text, int most_digits = 9) {
  Field field;
  for (; field.digits < most_digits && !text.empty() && is_digit(text[0]); ++field.digits) {
    field.value = 10 * field.value + (text[0] - '0');
    text.remove_prefix(1);
  }
  field.mark = text.empty() ? '\0' : text[0];
  return field;
}

/// In minutes east of Greenwich. Names such as CST and IST, which several zones have, are absent.
std::optional<int> take_zone(std::string_view& text) {
  constexpr std::pair<std::string_view, int> kHours[] = {
      {"utc", 0},  {"gmt", 0},  {"z", 0},    {"cest", 2}, {"cet", 1},  {"eest", 3}, {"eet", 2},
      {"edt", -4}, {"est", -5}, {"mdt", -6}, {"mst", -7}, {"pdt", -7}, {"pst", -8}, {"jst", 9}};
  std::optional<int> minutes;
  if (text.empty()) return minutes;
  for (const auto& [name, hours] : kHours) {
    if (!minutes && take(text, name)) minutes = 60 * hours;
  }
  std::string_view rest = text;
  const int sign = take(rest, "+") ? 1 : take(rest, "-") ? -1 : 0;
  const Field hours = take_field(rest, 2);
  take(rest, ":");
  const Field part = take_field(rest, 2);
  if (sign == 0 || hours.digits == 0 || hours.value > 14 || part.value > 59) return minutes;
  text = rest;
  return sign * (60 * hours.value + part.value);
}

/// `text` begins at the hour.
bool take_clock(std::string_view& text, Time& time) {
  Field hour = take_field(text, 4);
  take(text, ":");
  const Field minute = take_field(text);
  Field second{.digits = 2};
  if (take(text, ":")) {
    second = take_field(text);
    if (text.size() > 1 && (text[0] == '.' || text[0] == ',') && is_digit(text[1])) {
      text.remove_prefix(1);
      const Field part = take_field(text);
      time.fraction = part.value / std::pow(10.0, part.digits);
    }
  }
  if (hour.digits == 0 || minute.digits != 2 || second.digits != 2) return false;
  if (minute.value > 59 || second.value > 60) return false;
  text = trimmed(text);
  const bool is_morning = take(text, "am") || take(text, "a.m.");
  if (is_morning || take(text, "pm") || take(text, "p.m.")) {
    if (hour.value > 12) return false;
    hour.value = hour.value % 12 + (is_morning ? 0 : 12);
    text = trimmed(text);
  }
  time.whole_seconds = (hour.value * 60 + minute.value) * 60 + second.value;
  return true;
}

struct DateParts {
  std::array<Field, 3> numbers;
  int count = 0;
  int month = 0;  ///< If it is named.
};

bool add_parts(std::string_view text, DateParts& parts) {
  constexpr std::string_view kFillers[] = {"t",  "st", "nd", "rd", "th", "er", "of", "de", "at",
                                           "um", "年", "月", "日", "년", "월", "일", "г"};
  while (!text.empty()) {
    if (is_digit(text[0])) {
      if (parts.count == 3) return false;
      parts.numbers[parts.count++] = take_field(text);
    } else if (is_letter(text[0])) {
      const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_letter));
      text.remove_prefix(word.size());
      if (std::ranges::count(kFillers, word) > 0) continue;
      // Tuesday is "mar" in several languages, so a later month wins over one that comes first.
      const int month = month_named(word);
      if (month == 0 && !names_weekday(word)) return false;
      if (month != 0 && parts.month != 0 && parts.month != 3) return false;
      if (month != 0) parts.month = month;
    } else if (text[0] == '-' || text[0] == '/' || text[0] == '.' || text[0] == ' ' ||
               text[0] == ',') {
      text.remove_prefix(1);
    } else {
      return false;
    }
  }
  return true;
}

std::optional<std::int64_t> day_number(Field year, int month, int day) {
  // As POSIX has it, 69 is 1969 and 68 is 2068.
  if (year.digits == 2) year.value += year.value < 69 ? 2000 : 1900;
  if ((year.digits != 2 && year.digits != 4) || month > 12 || day > 31) return std::nullopt;
  const auto date = std::chrono::year(year.value) / month / day;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

std::optional<std::int64_t> day_with_year_last(const DateParts& parts, DayOrder order, Time& time) {
  const auto& [first, second, year] = parts.numbers;
  if (first.mark != second.mark || first.digits > 2 || second.digits > 2) return std::nullopt;
  // Such as version 1.2.10.
  if (first.mark != '/' && year.digits == 2 && first.digits + second.digits < 4)
    return std::nullopt;
  if (first.mark != '/' && first.mark != '-' && first.mark != '.') return std::nullopt;
  const auto day_first = day_number(year, second.value, first.value);
  const auto month_first = day_number(year, first.value, second.value);
  if (day_first.has_value() != month_first.has_value())
    time.shows = day_first ? DayOrder::day_first : DayOrder::month_first;
  if (order != DayOrder::unknown) return order == DayOrder::day_first ? day_first : month_first;
  // No country that writes dates with points puts the month first.
  time.is_doubtful = day_first && month_first && day_first != month_first && first.mark != '.';
  return day_first ? day_first : month_first;
}

std::optional<std::int64_t> day_of(const DateParts& parts, DayOrder order, Time& time) {
  const auto& [first, second, third] = parts.numbers;
  const auto is_likely_year = [](Field field) {
    return field.digits == 4 && field.value >= 1800 && field.value <= 2200;
  };
  if (parts.month != 0) {
    if (parts.count == 1 && is_likely_year(first)) return day_number(first, parts.month, 1);
    if (parts.count != 2) return std::nullopt;
    return first.digits == 4 ? day_number(first, parts.month, second.value)
                             : day_number(second, parts.month, first.value);
  }
  if (parts.count == 2 && (first.mark == '-' || first.mark == '/' || is_letter(first.mark))) {
    if (is_likely_year(first) && second.digits <= 2) return day_number(first, second.value, 1);
    if (is_likely_year(second) && first.digits == 2) return day_number(second, first.value, 1);
  }
  if (parts.count != 3) return std::nullopt;
  if (first.digits != 4) return day_with_year_last(parts, order, time);
  if (first.mark == ' ' || first.mark == ',' || second.digits > 2 || third.digits > 2)
    return std::nullopt;
  return day_number(first, second.value, third.value);
}

/// Where the hour begins. Web servers put a colon between the year and the hour.
std::size_t clock_start(std::string_view text) {
  std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return text.size();
  if (colon > 4 && text[colon - 5] == '/' && is_digit(text[colon - 3])) return colon + 1;
  while (colon > 0 && is_digit(text[colon - 1])) --colon;
  return colon;
}

}  // namespace

std::optional<Time> time_in(std::string_view text, DayOrder order) {
  constexpr std::size_t kLongest = 80;
  if (text.size() < 4 || text.size() > kLongest) return std::nullopt;
  std::string lower;
  if (std::ranges::any_of(text, [](char c) { return c >= 'A' || (c & 0x80) != 0; }))
    text = lower = caseless(text);
  if (std::ranges::count_if(text, is_digit) < 3 || text[0] == '-') return std::nullopt;
  text = trimmed(text);

  Time time;
  std::string_view rest = text.substr(clock_start(text));
  const std::string_view before = trimmed(text.substr(0, text.size() - rest.size()), ":");
  const bool has_clock = !rest.empty();
  if (has_clock && !take_clock(rest, time)) return std::nullopt;
  if (before.empty() && rest.empty()) {
    time.form = TimeForm::clock;
    return time;
  }
  if (time.whole_seconds > kDay) return std::nullopt;
  if (const std::optional<int> minutes = take_zone(rest)) {
    time.form = TimeForm::zoned;
    time.zone_seconds = 60 * *minutes;
    time.whole_seconds -= time.zone_seconds;
  }
  DateParts parts;
  if (!add_parts(before, parts) || !add_parts(rest, parts)) return std::nullopt;
  const std::optional<std::int64_t> day = day_of(parts, order, time);
  if (!day) return std::nullopt;
  time.whole_seconds += *day * kDay;
  if (has_clock) return time;
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(*day))};
  const unsigned month_days{(date.year() / date.month() / std::chrono::last).day()};
  const bool names_day = parts.count + int{parts.month != 0} == 3;
  time.length = kDay * static_cast<int>(names_day ? 1 : month_days);
  return time;
}

std::string time_text(double seconds, TimeForm form) {
  constexpr double kFurthest = 9e11;  // The calendar's years have 16 bits.
  if (!(std::abs(seconds) < kFurthest)) return fmt::format("{}", seconds);
  const bool is_clock = form == TimeForm::clock;
  if (is_clock && seconds < 0) return '-' + time_text(-seconds, form);
  const std::int64_t microseconds = std::llround((seconds - std::floor(seconds)) * 1e6);
  const std::chrono::sys_seconds instant(
      std::chrono::seconds(std::llround(std::floor(seconds)) + microseconds / 1'000'000));
  const auto day =
      is_clock ? std::chrono::sys_days() : std::chrono::floor<std::chrono::days>(instant);
  const std::int64_t within = (instant - day).count();
  std::string clock = fmt::format("{:02}:{:02}:{:02}.{:06}", within / 3600, within / 60 % 60,
                                  within % 60, microseconds % 1'000'000);
  clock.resize(clock.find_last_not_of('0') + 1);
  if (clock.ends_with('.')) clock.pop_back();
  if (is_clock) return clock;
  const std::chrono::year_month_day date(day);
  std::string text = fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                                 unsigned{date.day()});
  if (form == TimeForm::zoned) return text + 'T' + clock + 'Z';
  return clock == "00:00:00" ? text : text + ' ' + clock;
}

DayOrder order_shown_by(std::span<const std::string> words) {
  for (const std::string& word : words) {
    const std::optional<Time> time = time_in(word);
    if (time && time->shows != DayOrder::unknown) return time->shows;
  }
  return DayOrder::unknown;
}

}  // namespace warplight
