#include "compute/io/table/columns.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "compute/core/cells/amounts.hpp"
#include "compute/core/cells/times.hpp"
#include "compute/core/text/unicode.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

constexpr std::size_t kMostNotes = 8;

std::string name_of_column(const Layout& layout, int column, int first) {
  const bool is_named = !layout.names.empty() && !layout.names[column].empty();
  return is_named ? layout.names[column] : default_column_name(column - first);
}

// Once saved, only its name shows that a model wrote a column. The next must not learn from it.
bool is_name_of_answers(std::string_view name) {
  const std::size_t stem = name.find_last_not_of("0123456789");
  if (stem != std::string_view::npos && stem + 1 < name.size() && name[stem] == '_')
    name = name.substr(0, stem);
  return name == "prediction" || name == "held_out" || name == "cluster";
}

std::map<int, Oddities> oddities_of(const std::vector<Part>& parts) {
  std::map<int, Oddities> all;
  for (const Part& part : parts) {
    for (const auto& [column, odd] : part.oddities) all[column].merge(odd);
  }
  return all;
}

struct ColumnProfile {
  double magnitude = 0;
  std::int64_t non_zero = 0;
  bool has_fraction = false;

  bool is_whole() const { return !has_fraction && std::isfinite(magnitude); }
};

std::vector<ColumnProfile> profile(const std::vector<Part>& parts, int columns, Input& input) {
  std::vector<ColumnProfile> all(columns);
  std::mutex mutex;
  input.begin_share(0.1);
  in_parallel(input, parts.size(), [&](std::size_t i) {
    std::vector<ColumnProfile> own(columns);
    const std::span<const double> cells = parts[i].cells;
    for (std::size_t row = 0; row < cells.size(); row += columns) {
      for (int x = 0; x < columns; ++x) {
        const double size = std::abs(cells[row + x]);
        own[x].magnitude = std::max(own[x].magnitude, size);
        own[x].non_zero += int{size > 0};
        own[x].has_fraction |=
            size < kLongWhole && size != static_cast<double>(static_cast<std::int64_t>(size));
      }
    }
    const std::scoped_lock lock(mutex);
    for (int x = 0; x < columns; ++x) {
      all[x] = {std::max(all[x].magnitude, own[x].magnitude), all[x].non_zero + own[x].non_zero,
                all[x].has_fraction || own[x].has_fraction};
    }
  });
  return all;
}

/// The cell that makes a column text, and what is the matter with it.
using Fault = std::pair<std::string_view, std::string>;

std::optional<Fault> fault_in(const Oddities& odd, const ColumnProfile& found, bool wants_numbers) {
  if (!odd.word.empty()) return Fault{odd.word, "is not a number"};
  if (odd.by_unit.size() > 1) {
    return Fault{std::next(odd.by_unit.begin())->second,
                 "is in another unit than " + excerpt(odd.by_unit.begin()->second)};
  }
  if (odd.percentages > 0 && odd.percentages < found.non_zero)
    return Fault{odd.by_unit.begin()->second, "is a percentage, as other cells are not"};
  if (!found.is_whole()) return std::nullopt;
  if (!odd.too_long.empty()) return Fault{odd.too_long, "has more digits than 64 bits hold"};
  if (!odd.padded.empty() && !wants_numbers) return Fault{odd.padded, "begins with a zero"};
  return std::nullopt;
}

/// Gives each cell of a column the number that its part has for its word.
void recode(Part& part, int column, int columns, const std::vector<double>& numbers) {
  for (std::size_t i = column; i < part.cells.size(); i += columns) {
    double& cell = part.cells[i];
    if (!std::isnan(cell)) cell = numbers[static_cast<std::size_t>(cell)];
  }
}

// Words that differ only in how they were typed become one. Their cells keep their spellings.
std::vector<std::string> merge_words(std::vector<Part>& parts, int column, int columns) {
  Dictionary merged;
  std::deque<std::string> keys;
  for (Part& part : parts) {
    std::vector<double> indices;
    for (const std::string& word : part.dictionaries[column].words()) {
      std::string_view key = word;
      if (!is_ascii(word)) {
        if (std::string form = key_form(word); form != word)
          key = keys.emplace_back(std::move(form));
      }
      indices.push_back(merged.index_of(key, [&] { return word; }));
    }
    recode(part, column, columns, indices);
  }
  for (Part& part : parts) part.dictionaries.erase(column);
  return std::move(merged.words());
}

/// The words of a column of text, read as times.
struct Times {
  std::vector<std::vector<double>> seconds;  // For each part.
  std::atomic<int> forms = 0;                // A bit for each TimeForm, and the same for DayOrder.
  std::atomic<int> orders = 0;
  std::atomic<bool> is_doubtful = false;
  std::atomic<bool> is_rounded = false;
  std::atomic<const std::string*> stray = nullptr;

  Times(std::vector<Part>& parts, int column, DayOrder order, Input& input)
      : seconds(parts.size()) {
    input.begin_share(0.1);
    in_parallel(input, parts.size(), [&](std::size_t i) {
      for (const std::string& word : parts[i].dictionaries[column].words()) {
        if (stray != nullptr) return;
        const std::optional<Time> time = time_in(word, order);
        seconds[i].push_back(time ? time->seconds() : NAN);
        if (time) include(*time);
        if (!time && !is_missing_number(word)) stray = &word;
      }
    });
  }

  // Reading first keeps the cores from fighting over these few flags.
  void include(const Time& time) {
    const auto raise = [](std::atomic<int>& bits, auto which) {
      const int bit = 1 << static_cast<int>(which);
      if ((bits & bit) == 0) bits |= bit;
    };
    raise(forms, time.form);
    if (time.shows != DayOrder::unknown) raise(orders, time.shows);
    if (time.is_doubtful && !is_doubtful) is_doubtful = true;
    if (time.rest() != 0 && !is_rounded) is_rounded = true;
  }
};

/// Unknown, unless exactly one has its bit set.
DayOrder only_order(int bits) {
  return std::has_single_bit<unsigned>(bits)
             ? static_cast<DayOrder>(std::countr_zero<unsigned>(bits))
             : DayOrder::unknown;
}

/// A column that may hold either order of day and month, or several forms, stays text.
void read_times(std::vector<Part>& parts, const Layout& layout, int first,
                std::span<Column> columns, Input& input) {
  const std::optional<DateOrder> given = input.options().table.date_order;
  const DayOrder told = !given                          ? DayOrder::unknown
                        : given == DateOrder::day_first ? DayOrder::day_first
                                                        : DayOrder::month_first;
  std::map<int, Times> found;
  int orders = 0;
  for (int x = first; x < first + std::ssize(columns); ++x) {
    if (!layout.is_text[x]) continue;
    const Times& times = found.try_emplace(x, parts, x, told, input).first->second;
    if (times.stray == nullptr) orders |= times.orders;
  }
  for (auto& [x, times] : found) {
    Column& column = columns[x - first];
    const bool speaks = times.stray == nullptr && times.orders != 0;
    column.day_order = given ? told : only_order(speaks ? times.orders.load() : orders);
    const std::string* stray = times.stray;
    if (stray != nullptr && times.forms != 0 && input.notes().size() < kMostNotes &&
        time_in(parts.front().dictionaries[x].words().empty()
                    ? ""
                    : parts.front().dictionaries[x].words().front())) {
      input.note(fmt::format("{} is not a date or a time, so {} is read as text", excerpt(*stray),
                             excerpt(column.name)));
    }
    const bool is_open = column.day_order == DayOrder::unknown && (times.is_doubtful || speaks);
    if (stray != nullptr || is_open || !std::has_single_bit<unsigned>(times.forms)) continue;
    if (!given && column.day_order == DayOrder::month_first)
      times.seconds = Times(parts, x, column.day_order, input).seconds;
    column.type = ColumnType::time;
    column.time_form = static_cast<TimeForm>(std::countr_zero<unsigned>(times.forms));
    column.is_rounded = times.is_rounded;
    in_parallel(input, parts.size(), [&, at = x, &seconds = times.seconds](std::size_t i) {
      recode(parts[i], at, layout.columns, seconds[i]);
      parts[i].dictionaries.erase(at);
    });
  }
}

}  // namespace

bool mark_text_columns(const std::vector<Part>& parts, Layout& layout, Input& input) {
  const std::map<int, Oddities> oddities = oddities_of(parts);
  if (oddities.empty()) return false;
  const std::vector<ColumnProfile> profiles = profile(parts, layout.columns, input);
  const bool wants_numbers = input.options().kind.value_or(Kind::table) != Kind::table;
  bool finds_text = false;
  for (const auto& [column, odd] : oddities) {
    const std::optional<Fault> fault = fault_in(odd, profiles[column], wants_numbers);
    if (!fault) continue;
    layout.is_text[column] = finds_text = true;
    if (input.notes().size() >= kMostNotes) continue;
    input.note(fmt::format("line {}: {} {}, so {} is read as text",
                           input.line_of(fault->first.data()), excerpt(fault->first), fault->second,
                           excerpt(name_of_column(layout, column, int{layout.has_row_labels}))));
  }
  return finds_text;
}

bool needs_spellings(const std::vector<Part>& parts) {
  return std::ranges::any_of(oddities_of(parts), [](const auto& entry) {
    return !entry.second.rounded.empty() || !entry.second.by_unit.empty();
  });
}

std::vector<Column> make_columns(std::vector<Part>& parts, const Layout& layout, int first, int end,
                                 Input& input) {
  const std::vector<ColumnProfile> profiles = profile(parts, layout.columns, input);
  const std::map<int, Oddities> oddities = oddities_of(parts);
  std::vector<Column> columns;
  for (int x = first; x < end; ++x) {
    Column& column =
        columns.emplace_back(Column{name_of_column(layout, x, first), ColumnType::text});
    column.name_is_guessed = layout.header_is_guessed;
    column.is_derived = is_name_of_answers(column.name);
    if (layout.is_text[x]) continue;
    column.is_rounded = oddities.contains(x) && !oddities.at(x).rounded.empty();
    column.magnitude = profiles[x].magnitude;
    const bool is_exact =
        column.magnitude < kLongWhole || (column.is_rounded && column.magnitude <= 0x1p63);
    column.type = profiles[x].is_whole() && is_exact ? ColumnType::whole : ColumnType::real;
  }
  read_times(parts, layout, first, columns, input);
  for (int x = first; x < end; ++x) {
    if (columns[x - first].is_text())
      columns[x - first].words = merge_words(parts, x, layout.columns);
  }
  return columns;
}

}  // namespace warplight::io
