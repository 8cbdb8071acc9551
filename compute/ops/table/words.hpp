#pragma once

// How the words of a column of text compare.

#include "compute/core/cells/times.hpp"

namespace warplight::ops {

/// What a word says. Words that are amounts come first, by size, then times, and then the others,
/// by their characters' codes. So 9 comes before 100 even beside <5.
struct Meaning {
  enum class Form : std::uint8_t { number, bound, measure, time, word };

  Form form = Form::word;
  double number = 0;
  double rest = 0;
  std::string unit;
  Time time;

  Meaning() = default;
  Meaning(std::string_view word, DayOrder order);

  /// Equal ones are then in the order of their characters.
  std::tuple<Form, double, double> place() const {
    return {std::max(form, Form::measure), number, rest};
  }
};

/// The order of day and month in a column of text: the file's, or else what its words show.
DayOrder day_order_of(const Column& column);

/// The words of some columns together, each once however it was typed, in order.
struct Alphabet {
  Alphabet(std::initializer_list<const Column*> columns);

  std::vector<std::string> words;
  std::vector<std::vector<int>> ranks;  ///< For each column, where each of its words stands.
};

/// Why those of a column's words that `is_used` picks have no one order, if they have none.
std::optional<std::string> why_unordered(const Column& column, const std::vector<bool>& is_used);

}  // namespace warplight::ops
