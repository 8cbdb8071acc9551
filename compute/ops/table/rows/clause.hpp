#pragma once

// One condition of a filter, such as mass>=4000.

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
};

/// Throws UsageError.
Clause clause_of(std::string_view text, const Columns& columns);

/// How each word of a column of text compares with the clause's value.
std::vector<std::uint8_t> outcomes_of(const Clause& clause, const Column& column);

}  // namespace warplight::ops
