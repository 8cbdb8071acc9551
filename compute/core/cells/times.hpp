#pragma once

// Dates and times as people and programs write them in cells.

#include <span>
#include <string_view>

#include "compute/core/facts/column.hpp"

namespace warplight {

struct Time {
  std::int64_t whole_seconds = 0;
  double fraction = 0;
  TimeForm form = TimeForm::date;
  /// How many seconds it lasts, if it is a whole day or month; otherwise 0.
  int length = 0;
  int zone_seconds = 0;  ///< How far its own clock is ahead of UTC.
  /// The order of day and month, where this spelling has them as numbers and only one fits.
  DayOrder shows = DayOrder::unknown;
  /// It was read day first for want of an order, and month first it is another day.
  bool is_doubtful = false;

  double seconds() const { return static_cast<double>(whole_seconds) + fraction; }
  /// What seconds() lacks, which is less than a microsecond.
  double rest() const { return (static_cast<double>(whole_seconds) - seconds()) + fraction; }
};

/// The date, the time of day or both that `text` spells: 2024-03-01T09:30:00Z, 01/03/2024 9:30 PM,
/// 1 March 2024 in one of Europe's languages, 2024-03 or 9:30.
std::optional<Time> time_in(std::string_view text, DayOrder order = DayOrder::unknown);

/// As ISO 8601 has it, to the microsecond, and with no time of day if that is midnight in no zone.
std::string time_text(double seconds, TimeForm form);

/// The order that the first of these words to show one does.
DayOrder order_shown_by(std::span<const std::string> words);

/// The month from 1 that a caseless word names, in full or in short; otherwise 0.
int month_named(std::string_view word);

/// Whether a caseless word names a day of the week.
bool names_weekday(std::string_view word);

}  // namespace warplight
