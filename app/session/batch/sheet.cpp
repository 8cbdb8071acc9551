#include <algorithm>

#include <fmt/format.h>

#include "app/session/batch/batch.hpp"
#include "compute/io/table/csv.hpp"

namespace warplight::session {
namespace {

/// A table's own `file`, `page` or `error` column, or a repeated one, gets a name of its own.
std::vector<std::string> headings_of(const Value& table) {
  std::set<std::string> taken = {"file", "page", "error"};
  if (table.facts().rows.labels) taken.insert("row");
  std::vector<std::string> headings;
  for (const Column& column : *table.facts().columns) {
    std::string name = column.name;
    for (int number = 2; !taken.insert(name).second; ++number)
      name = fmt::format("{}_{}", column.name, number);
    headings.push_back(name);
  }
  return headings;
}

bool has_labels(const BatchResult& result) {
  return result.table && result.table.facts().rows.labels;
}

}  // namespace

std::string sheet_of(std::span<const BatchResult> results) {
  std::vector<std::string> headings;
  for (const BatchResult& result : results) {
    if (!result.table) continue;
    for (const std::string& name : headings_of(result.table)) {
      if (std::ranges::count(headings, name) == 0) headings.push_back(name);
    }
  }
  const bool names_rows = std::ranges::any_of(results, has_labels);
  std::string sheet = names_rows ? "file,page,row," : "file,page,";
  for (const std::string& name : headings) sheet += io::csv_cell(name) + ',';
  sheet += "error\n";

  for (const BatchResult& result : results) {
    const int rows = result.table ? result.table.shape().rows : 0;
    const std::vector<std::string> own =
        rows > 0 ? headings_of(result.table) : std::vector<std::string>{};
    const ConstView cells = rows > 0 ? result.table.host().view() : ConstView{};
    const Source& source = result.source;
    const std::string page = source.projection != Projection::none ? name_of(source.projection)
                                                                   : std::to_string(result.page());
    for (int row = 0; row < std::max(rows, 1); ++row) {
      sheet += fmt::format("{},{},", io::csv_cell(source.path), page);
      if (rows > 0 && has_labels(result))
        sheet += io::csv_cell(result.table.facts().rows.labels->at(row));
      if (names_rows) sheet += ',';
      for (const std::string& name : headings) {
        const auto column = static_cast<int>(std::ranges::find(own, name) - own.begin());
        if (column < std::ssize(own))
          sheet +=
              io::csv_cell(result.table.facts().columns->at(column), row, cells.at(column, row));
        sheet += ',';
      }
      sheet += (result.error.empty() ? "" : io::csv_cell(result.error)) + '\n';
    }
  }
  return sheet;
}

}  // namespace warplight::session
