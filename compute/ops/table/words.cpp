#include "compute/ops/table/words.hpp"

#include "compute/core/cells/amounts.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/core/text/digits.hpp"
#include "compute/core/text/unicode.hpp"

namespace warplight::ops {

Meaning::Meaning(std::string_view word, DayOrder order) {
  if (is_ascii(word) && std::ranges::none_of(word, is_digit)) return;
  const std::string_view figure = without_bound(word);
  std::optional<Amount> amount = amount_in(figure);
  if (amount) {
    form = figure.size() < word.size() ? Form::bound : Form::number;
  } else if (const std::optional<Time> found = time_in(word, order)) {
    form = Form::time;
    time = *found;
    number = time.seconds();
    rest = time.rest();
  } else if (const std::size_t space = word.rfind(' '); space != std::string_view::npos) {
    amount = amount_in(word.substr(0, space));
    if (amount) form = Form::measure;
  }
  if (!amount) return;
  number = amount->number;
  rest = form == Form::bound ? (word.starts_with('<') ? -1 : 1) : amount->rest();
  unit = amount->unit;
}

DayOrder day_order_of(const Column& column) {
  // Among words, those that are dates show themselves early.
  constexpr std::size_t kMostLookedAt = 10'000;
  if (column.day_order != DayOrder::unknown) return column.day_order;
  return order_shown_by(
      std::span(column.words).first(std::min(column.words.size(), kMostLookedAt)));
}

Alphabet::Alphabet(std::initializer_list<const Column*> columns) {
  struct Entry {
    std::tuple<Meaning::Form, double, double> place;
    const std::string* key;
    int source;
  };
  std::vector<const std::string*> all;
  for (const Column* column : columns) {
    for (const std::string& word : column->words) all.push_back(&word);
  }
  const DayOrder order = day_order_of(**columns.begin());
  std::vector<Entry> entries(all.size());
  std::vector<std::unique_ptr<std::string>> keys(all.size());
  for_each_band(static_cast<int>(all.size()), 200, [&](int first, int end) {
    for (int i = first; i < end; ++i) {
      if (!is_ascii(*all[i])) keys[i] = std::make_unique<std::string>(key_form(*all[i]));
      const std::string* key = keys[i] ? keys[i].get() : all[i];
      entries[i] = {Meaning(*key, order).place(), key, i};
    }
  });
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    return std::tie(a.place, *a.key, a.source) < std::tie(b.place, *b.key, b.source);
  });
  std::vector<int> rank_of(all.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i == 0 || *entries[i].key != *entries[i - 1].key) words.push_back(*all[entries[i].source]);
    rank_of[entries[i].source] = static_cast<int>(words.size()) - 1;
  }
  auto next = rank_of.begin();
  for (const Column* column : columns) {
    ranks.emplace_back(next, next + std::ssize(column->words));
    next += std::ssize(column->words);
  }
}

std::optional<std::string> why_unordered(const Column& column, const std::vector<bool>& is_used) {
  const DayOrder order = day_order_of(column);
  std::map<TimeForm, std::string_view> forms;
  std::map<std::string, std::string_view> units;
  std::string_view doubtful;
  int times = 0;
  for (std::size_t i = 0; i < column.words.size(); ++i) {
    if (!is_used[i]) continue;
    const std::string& word = column.words[i];
    const Meaning meaning(word, DayOrder::unknown);
    if (!meaning.unit.empty()) units.try_emplace(meaning.unit, word);
    if (meaning.form != Meaning::Form::time) continue;
    ++times;
    forms.try_emplace(meaning.time.form, word);
    if (order == DayOrder::unknown && meaning.time.is_doubtful && doubtful.empty()) doubtful = word;
    if (meaning.time.shows != DayOrder::unknown && meaning.time.shows != order) {
      return fmt::format(
          "{} in \"{}\" is no date with the {} first; write all its dates one way, "
          "and say which with --dates dmy or --dates mdy",
          word, column.name, order == DayOrder::day_first ? "day" : "month");
    }
  }
  if (!doubtful.empty() && times > 1) {
    return fmt::format(
        "{} in \"{}\" could have the day or the month first; open the file with "
        "--dates dmy or --dates mdy",
        doubtful, column.name);
  }
  const auto clash = [&](const auto& kinds, std::string_view cure) {
    return fmt::format("\"{}\" holds both {} and {}, which cannot be compared; {}", column.name,
                       kinds.begin()->second, kinds.rbegin()->second, cure);
  };
  if (forms.size() > 1) return clash(forms, "give all a date, and all or none a zone");
  if (units.size() > 1) return clash(units, "filter for one unit first, with ~");
  return std::nullopt;
}

}  // namespace warplight::ops
