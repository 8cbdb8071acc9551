#pragma once

// One condition of a filter, such as mass>=4000.

#include "compute/core/cells/times.hpp"
#include "compute/ops/table/rows/kernels.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {

struct Comparator {
  std::string_view symbol;
  int passing;  ///< Of Condition::Outcome.
};

struct Clause {
  int column;
  Comparator comparator;
  std::string_view value;  ///< Part of the text that it was read from.
  bool is_quoted = false;  ///< So it is text, whatever it spells.

  bool is_equality() const { return comparator.symbol.find_first_of("=!") == 0; }
  bool is_ordering() const { return comparator.symbol.find_first_of("<>") == 0; }
};

/// Throws UsageError.
Clause clause_of(std::string_view text, const Columns& columns);

template <class T>
Condition::Outcome outcome_between(const T& cell, const T& value) {
  return cell == value ? Condition::kEqual : cell < value ? Condition::kLess : Condition::kMore;
}

/// As time_in, and also a whole year.
std::optional<Time> period_in(std::string_view text, DayOrder order);

/// A time within a period equals it. A period with no zone is on the time's own clock.
Condition::Outcome outcome_in(Time time, const Time& period);

/// How each word of a column of text compares with the clause's value.
std::vector<std::uint8_t> outcomes_of(const Clause& clause, const Column& column);

// How the cells of each type of column compare with a clause's value.

struct HeldCondition {
  Condition condition;
  Array<std::uint8_t> outcomes;
};

/// Throws where the value and the cells cannot be compared.
HeldCondition condition_for(const Dispatcher& dispatcher, const Clause& clause);

}  // namespace warplight::ops
