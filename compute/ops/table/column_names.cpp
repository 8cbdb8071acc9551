// Finds a column by what a user calls it.

#include "compute/core/text.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {

std::optional<int> find_column(const Columns& columns, std::string_view name) {
  const auto found = std::ranges::find(columns, name, &Column::name);
  if (found != columns.end()) return static_cast<int>(found - columns.begin());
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
