#include "compute/ops/table/rows/clause.hpp"

#include "compute/core/cells/amounts.hpp"
#include "compute/core/text/text.hpp"
#include "compute/core/text/unicode.hpp"
#include "compute/ops/table/words.hpp"

namespace warplight::ops {
namespace {

using enum Condition::Outcome;

// The longer symbols come before those that they start with.
constexpr std::array<Comparator, 8> kComparators = {{{"<=", kLess | kEqual},
                                                     {">=", kMore | kEqual},
                                                     {"!=", kLess | kMore},
                                                     {"==", kEqual},
                                                     {"=", kEqual},
                                                     {"<", kLess},
                                                     {">", kMore},
                                                     {"~", kEqual}}};

Clause clause_with(int column, const Comparator& comparator, std::string_view value) {
  const bool is_quoted =
      value.size() > 1 && (value[0] == '\'' || value[0] == '"') && value.back() == value[0];
  return {column, comparator, is_quoted ? value.substr(1, value.size() - 2) : value, is_quoted};
}

/// All that is below 5 is also below 10, but may or may not be below 3.
Condition::Outcome outcome_of_bound(std::string_view word, double limit, double value) {
  const bool is_strict = word.size() > 1 && word[1] != '=' && is_ascii(word.substr(0, 1));
  if (limit == value && !is_strict) return kUndecided;
  if (word.starts_with('<') || word.starts_with("≤")) return limit <= value ? kLess : kUndecided;
  return !word.starts_with('~') && limit >= value ? kMore : kUndecided;
}

/// A number is only more or less than another number, and a date than another date.
Condition::Outcome order_between(const std::string& word, const Meaning& cell,
                                 const std::string& text, const Meaning& value) {
  using Form = Meaning::Form;
  if (value.form != Form::number && value.form != Form::time)
    return outcome_between(std::pair(cell.place(), word), std::pair(value.place(), text));
  if (is_missing_number(word)) return kMissing;
  if (value.form == Form::number && cell.form == Form::bound)
    return outcome_of_bound(word, cell.number, value.number);
  return cell.form == Form::number && value.form == Form::number
             ? outcome_between(cell.place(), value.place())
             : kUndecided;
}

}  // namespace

Clause clause_of(std::string_view text, const Columns& columns) {
  // A column's name may itself hold a symbol, so each in turn is tried.
  for (std::size_t at = 0; at < text.size(); ++at) {
    for (const Comparator& comparator : kComparators) {
      if (!text.substr(at).starts_with(comparator.symbol)) continue;
      if (const std::optional<int> column = find_column(columns, trimmed(text.substr(0, at))))
        return clause_with(*column, comparator,
                           trimmed(text.substr(at + comparator.symbol.size())));
    }
  }
  const std::size_t symbol = text.find_first_of("<>=!~");
  if (symbol != std::string_view::npos) column_named(columns, trimmed(text.substr(0, symbol)));
  throw UsageError(
      "\"{}\" is not a condition; write a column, one of = != < <= > >= ~, and a value", text);
}

std::optional<Time> period_in(std::string_view text, DayOrder order) {
  if (text.size() != 4 || !parse_number(text)) return time_in(text, order);
  std::optional<Time> first = time_in(fmt::format("{}-01-01", text));
  const std::optional<Time> last = time_in(fmt::format("{}-12-31", text));
  if (first && last) first->length += static_cast<int>(last->whole_seconds - first->whole_seconds);
  return first;
}

Condition::Outcome outcome_in(Time time, const Time& period) {
  if (period.form != TimeForm::zoned) time.whole_seconds += time.zone_seconds;
  const std::int64_t after = time.whole_seconds - period.whole_seconds;
  if (after >= 0 && after < period.length) return kEqual;
  return outcome_between(std::pair(time.whole_seconds, time.fraction),
                         std::pair(period.whole_seconds, period.fraction));
}

std::vector<std::uint8_t> outcomes_of(const Clause& clause, const Column& column) {
  const std::string text = key_form(clause.value);
  const bool is_literal = clause.is_quoted || clause.comparator.symbol == "~";
  const std::optional<Time> any_period =
      is_literal ? std::nullopt : period_in(text, column.day_order);
  const bool heeds_meaning = any_period || (!is_literal && clause.is_ordering());
  const DayOrder order = heeds_meaning ? day_order_of(column) : DayOrder::unknown;
  const std::optional<Time> period = any_period ? period_in(text, order) : std::nullopt;
  const Meaning value(text, order);
  std::vector<std::uint8_t> outcomes;
  for (const std::string& typed : column.words) {
    const std::string word = key_form(typed);
    const Meaning cell = heeds_meaning ? Meaning(word, order) : Meaning();
    if (word == text || (clause.comparator.symbol == "~" && word.find(text) != std::string::npos)) {
      outcomes.push_back(kEqual);
    } else if (period && cell.form == Meaning::Form::time) {
      // Where both are open to the same doubt, they are different days either way.
      const bool is_open = clause.is_equality() ? cell.time.is_doubtful != period->is_doubtful
                                                : cell.time.is_doubtful || period->is_doubtful;
      const bool is_unlike =
          (cell.time.form == TimeForm::clock) != (period->form == TimeForm::clock);
      outcomes.push_back(is_open || is_unlike ? kUndecided : outcome_in(cell.time, *period));
    } else if (clause.is_ordering() && !is_literal) {
      outcomes.push_back(order_between(word, cell, text, value));
    } else {
      outcomes.push_back(word < text ? kLess : kMore);
    }
  }
  return outcomes;
}

}  // namespace warplight::ops
