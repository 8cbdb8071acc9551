// The tables that `check` runs the steps on.

#include "compute/core/cells/amounts.hpp"
#include "compute/core/cells/spellings.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {
namespace {

Value typed_table(int rows, std::uint64_t seed) {
  constexpr double kNewYear = 1'704'067'200;
  Columns columns = {
      {.name = "long", .type = ColumnType::whole, .is_rounded = true, .magnitude = 0x1p54},
      {"day", ColumnType::time},
      {"version"},
      text_column("code", {"9007199254740993", "007", "n/k", "9007199254740990"}),
      {"row"}};
  Storage storage = Storage::allocate(Shape::table(rows, std::ssize(columns)));
  const Cells cells = cells_of(storage.view());
  std::vector<std::string> ids;
  std::vector<std::string> versions;
  for (int row = 0; row < rows; ++row) {
    const auto draw = [&](int column, int end) {
      return hashed_below(10 * seed + column, row, end);
    };
    const std::int64_t id = (std::int64_t{1} << 53) - 4 + draw(0, 24);
    ids.push_back(std::to_string(id));
    versions.push_back(fmt::format("1.{}", 1 + draw(2, 20)));
    std::ranges::copy(std::array{static_cast<double>(id), kNewYear + 3600.0 * draw(1, 1000),
                                 amount_in(versions.back()).value_or(Amount{}).number,
                                 1.0 * draw(3, 4), 1.0 * row},
                      cells.row(row));
  }
  columns[0].spellings = listed_spellings(std::move(ids));
  columns[2].spellings = listed_spellings(std::move(versions));
  return Value(std::move(storage), table_layout(rows, std::move(columns)).facts);
}

}  // namespace

TestCases typed_cases(const std::vector<std::string>& settings, int inputs) {
  return each_with_each(settings, {0, 33, 1025}, [=](int rows) {
    std::vector tables = {typed_table(rows, 1)};
    if (inputs > 1) tables.push_back(typed_table(40, 2));
    return tables;
  });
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
  return each_with_each(settings, {0, 1, 33, 1025, 70'001}, [=](int rows) {
    std::vector tables = {mixed_table(rows, 1)};
    if (inputs > 1) tables.push_back(mixed_table(rows % 100 + 40, 2));
    return tables;
  });
}

}  // namespace warplight::ops
