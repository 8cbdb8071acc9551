// Finds a column by what a user calls it.

#include "compute/core/text/text.hpp"
#include "compute/core/text/unicode.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {

std::optional<int> find_column(const Columns& columns, std::string_view name) {
  const auto found = std::ranges::find(columns, name, &Column::name);
  if (found != columns.end()) {
    const auto first = static_cast<int>(found - columns.begin());
    const auto second = std::ranges::find(found + 1, columns.end(), name, &Column::name);
    if (second == columns.end()) return first;
    throw UsageError("columns {} and {} are both called \"{}\"; give the number of one", first + 1,
                     second - columns.begin() + 1, name);
  }
  const std::string wanted = caseless(name);
  std::vector<std::string> alike;
  int last = 0;
  for (int column = 0; column < std::ssize(columns); ++column) {
    if (caseless(columns[column].name) != wanted) continue;
    if (key_form(columns[column].name) == key_form(name)) return column;
    alike.push_back(columns[last = column].name);
  }
  if (alike.size() == 1) return last;
  if (!alike.empty())
    throw UsageError("\"{}\" could be {}; write it in the same letter case", name,
                     list_text(alike));
  const double number = parse_number(name).value_or(0);
  if (number >= 1 && number <= static_cast<double>(columns.size()) && number == std::floor(number))
    return static_cast<int>(number) - 1;
  return std::nullopt;
}

int column_named(const Columns& columns, std::string_view name) {
  if (const std::optional<int> found = find_column(columns, name)) return *found;
  constexpr std::size_t kMostListed = 12;
  std::vector<std::string> names;
  for (const Column& column : columns) names.push_back(column.name);
  std::string advice = suggestion_text(name, names);
  if (advice.empty()) {
    if (names.size() > kMostListed) {
      names.resize(kMostListed);
      names.push_back(fmt::format("{} more", columns.size() - kMostListed));
    }
    advice = "; the table has " + list_text(names, "and");
  }
  throw UsageError("there is no column \"{}\"{}", name, advice);
}

}  // namespace warplight::ops
