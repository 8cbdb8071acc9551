#include "compute/ops/table/tables.hpp"

#include "compute/core/text.hpp"

namespace warplight::ops {

std::vector<std::string> items_of(const Request& request, std::string_view parameter) {
  std::vector<std::string> items;
  for (const std::string& item : split(request.arguments().text(parameter), ';')) {
    if (!trimmed(item).empty()) items.emplace_back(trimmed(item));
  }
  return items;
}

std::vector<int> listed_columns(const Request& request, std::string_view parameter) {
  std::vector<int> listed;
  for (const std::string& name : items_of(request, parameter)) {
    const int column = column_named(columns_of(request), name);
    if (std::ranges::count(listed, column) > 0)
      throw UsageError("{}= names \"{}\" twice", parameter, columns_of(request)[column].name);
    listed.push_back(column);
  }
  return listed;
}

std::vector<int> listed_numbers(const Request& request, std::string_view parameter,
                                std::span<const int> others) {
  const Columns& columns = columns_of(request);
  std::vector<int> listed = listed_columns(request, parameter);
  for (const int column : listed) {
    if (columns[column].is_text())
      throw UsageError("\"{}\" holds text, but {}= needs numbers", columns[column].name, parameter);
  }
  if (!listed.empty()) return listed;
  for (int column = 0; column < std::ssize(columns); ++column) {
    if (!columns[column].is_text() && std::ranges::count(others, column) == 0)
      listed.push_back(column);
  }
  return listed;
}

void add_column(Columns& columns, Column column) {
  const std::string stem = column.name;
  for (int number = 2; std::ranges::count(columns, column.name, &Column::name) > 0; ++number)
    column.name = fmt::format("{}_{}", stem, number);
  columns.push_back(std::move(column));
}

Layout table_layout(std::int64_t rows, Columns columns, std::optional<Depiction> depiction) {
  Layout layout = numbers_layout(Shape::table(rows, std::ssize(columns)));
  layout.facts.columns = std::make_shared<const Columns>(std::move(columns));
  if (depiction) layout.facts.depiction = std::make_shared<const Depiction>(*std::move(depiction));
  return layout;
}

void make_table(const Place& place, int result, const Layout& layout,
                const std::vector<double>& numbers) {
  place.write(place.call().make(result, layout).view().row<double>(0), numbers);
}

Value mixed_table(int rows, std::uint64_t seed) {
  // Each seed has its own words, in an order that is not the alphabet's.
  const Layout layout = table_layout(
      rows,
      {text_column("kind", {"pear", "apple", seed % 2 == 0 ? "fig" : "Plum", "date", "cherry"}),
       {"level"},
       {"a"},
       {"b"},
       {"id"}});
  Storage storage = Storage::allocate(layout.shape);
  const Cells cells = cells_of(storage.view());
  for (int row = 0; row < rows; ++row) {
    const auto draw = [&](int column) { return hashed_fraction(10 * seed + column, row); };
    const std::array numbers = {std::floor(5 * draw(0)), std::floor(7 * draw(1)), 2 * draw(2) - 1,
                                draw(2) - draw(3), std::floor(rows * draw(4))};
    for (int column = 0; column < cells.columns; ++column)
      cells.at(row, column) = draw(5 + column) < 0.04 ? NAN : numbers[column];
  }
  return Value(std::move(storage), layout.facts);
}

TestCases table_cases(const std::vector<std::string>& settings, int inputs) {
  TestCases cases;
  for (const std::string& setting : settings) {
    for (const int rows : {0, 1, 33, 1025, 70'001}) {
      cases.push_back({setting, [=] {
                         std::vector tables = {mixed_table(rows, 1)};
                         if (inputs > 1) tables.push_back(mixed_table(rows % 100 + 40, 2));
                         return tables;
                       }});
    }
  }
  return cases;
}

}  // namespace warplight::ops
