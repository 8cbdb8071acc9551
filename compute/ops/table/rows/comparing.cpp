#include "compute/core/cells/amounts.hpp"
#include "compute/core/text/text.hpp"
#include "compute/core/text/unicode.hpp"
#include "compute/ops/table/contents.hpp"
#include "compute/ops/table/rows/clause.hpp"
#include "compute/ops/table/words.hpp"

namespace warplight::ops {
namespace {

using enum Condition::Outcome;

class Comparison {
 public:
  Comparison(const Dispatcher& dispatcher, const Clause& clause)
      : dispatcher_(dispatcher),
        clause_(clause),
        column_(columns_of(dispatcher.call())[clause.column]),
        condition_{clause.column, clause.comparator.passing} {}

  HeldCondition settle() {
    if (clause_.value == "missing" && clause_.is_equality()) {
      condition_.passing = clause_.comparator.symbol == "!=" ? kLess | kEqual | kMore : kMissing;
      return {condition_};
    }
    if (column_.is_text()) return with_words();
    if (clause_.comparator.symbol == "~" || (clause_.is_quoted && clause_.is_equality()))
      return with_spellings();
    return column_.is_time() ? with_times() : with_numbers();
  }

 private:
  HeldCondition held(const std::vector<std::uint8_t>& outcomes) {
    const Array<std::uint8_t> placed = dispatcher_.upload(outcomes);
    condition_.outcomes = placed.data();
    return {condition_, placed};
  }

  std::vector<double> cells() const {
    return download_column(dispatcher_, cells_of(dispatcher_.call().in()), clause_.column);
  }

  template <class OutcomeOf>
  HeldCondition by_row(const OutcomeOf& outcome_of) {
    const std::vector<double> numbers = cells();
    std::vector<std::uint8_t> outcomes(numbers.size(), kMissing);
    for_each_band(static_cast<int>(numbers.size()), 200, [&](int first, int end) {
      for (int row = first; row < end; ++row) {
        if (!std::isnan(numbers[row])) outcomes[row] = outcome_of(row, numbers[row]);
      }
    });
    condition_.is_by_row = true;
    return held(outcomes);
  }

  /// A column with nothing in it has no type to speak of, and no row meets the condition.
  HeldCondition refuse(const std::string& message) const {
    if (std::ranges::all_of(cells(), [](double cell) { return std::isnan(cell); }))
      return {condition_};
    throw UsageError("{}", message);
  }

  HeldCondition with_words() {
    const std::vector<std::uint8_t> outcomes = outcomes_of(clause_, column_);
    if (clause_.is_ordering()) require_order(dispatcher_, clause_.column);
    if (std::ranges::count(outcomes, kUndecided) == 0) return held(outcomes);
    const std::vector<bool> is_used = used_words(dispatcher_, 0, clause_.column);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i] != kUndecided || !is_used[i]) continue;
      const std::string& word = column_.words[i];
      if (time_in(word, day_order_of(column_)).value_or(Time{}).is_doubtful) {
        throw Error(
            "{} in \"{}\" could have the day or the month first; open the file with "
            "--dates dmy or --dates mdy",
            word, column_.name);
      }
      throw Error(
          "\"{}\" holds {}, which cannot be compared with {}; filter such rows out first, "
          "make them missing with columns:numbers={}, or compare as text with '{}'",
          column_.name, word, clause_.value, column_.name, clause_.value);
    }
    return held(outcomes);
  }

  HeldCondition with_spellings() {
    const std::string value = key_form(clause_.value);
    return by_row([&](int row, double cell) {
      const std::string text = key_form(cell_text(column_, row, cell));
      const bool is_met = clause_.is_equality() ? text == value : text.find(value) != text.npos;
      return is_met ? kEqual : kLess;
    });
  }

  HeldCondition with_numbers() {
    const std::optional<Amount> amount = amount_in(clause_.value);
    const double number = amount ? amount->number : parse_number(clause_.value).value_or(NAN);
    if (std::isnan(number)) {
      return refuse(
          fmt::format("\"{}\" holds numbers, and \"{}\" is not one; conditions are separated by ;",
                      column_.name, clause_.value));
    }
    condition_.least = condition_.most = number;
    const std::pair exact(number, amount ? amount->rest() : 0);
    if (!column_.is_rounded && exact.second == 0) return {condition_};
    return by_row([&](int row, double cell) {
      return outcome_between(std::pair(cell, cell == number ? rest_of(column_, row) : 0), exact);
    });
  }

  HeldCondition with_times() {
    const std::optional<Time> time = period_in(clause_.value, column_.day_order);
    const bool is_clock = column_.time_form == TimeForm::clock;
    if (!time || time->is_doubtful || is_clock != (time->form == TimeForm::clock)) {
      return refuse(fmt::format("\"{}\" holds {}; write {} as {}", column_.name,
                                is_clock ? "times of day" : "dates", clause_.value,
                                is_clock ? "HH:MM" : "YYYY-MM-DD, with any time after it"));
    }
    if (time->form == TimeForm::zoned && column_.time_form != TimeForm::zoned) {
      return refuse(fmt::format("the times in \"{}\" have no zone; leave it out of {}",
                                column_.name, clause_.value));
    }
    condition_.least = time->seconds();
    condition_.most = time->length > 0 ? std::nextafter(time->seconds() + time->length, -HUGE_VAL)
                                       : time->seconds();
    if (!column_.is_rounded && time->form == column_.time_form) return {condition_};
    return by_row([&](int row, double cell) {
      const auto own = time_in(cell_text(column_, row, cell), column_.day_order);
      return own ? outcome_in(*own, *time) : kMissing;
    });
  }

  const Dispatcher& dispatcher_;
  const Clause& clause_;
  const Column& column_;
  Condition condition_;
};

}  // namespace

HeldCondition condition_for(const Dispatcher& dispatcher, const Clause& clause) {
  return Comparison(dispatcher, clause).settle();
}

}  // namespace warplight::ops
