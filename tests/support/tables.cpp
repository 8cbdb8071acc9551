#include "tests/support/tables.hpp"

#include "compute/core/facts/column.hpp"
#include "tests/support/fixtures.hpp"

namespace warplight::testing {

Value table_from(const std::string& csv, const io::ReadOptions& options) {
  return io::read_bytes(std::as_bytes(std::span(csv)), "table.csv", options).value;
}

std::string csv_of(const Value& value) {
  const TemporaryFolder folder;
  io::write_file(folder / "out.csv", value);
  return contents_of(folder / "out.csv");
}

std::vector<double> column_in(const Value& table, const std::string& name) {
  const std::vector<Column>& columns = *table.facts().columns;
  const auto index = std::ranges::find(columns, name, &Column::name) - columns.begin();
  std::vector<double> cells;
  for (const std::vector<double>& row : rows_of(table)) cells.push_back(row.at(index));
  return cells;
}

}  // namespace warplight::testing
