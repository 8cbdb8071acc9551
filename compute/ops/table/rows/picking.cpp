#include "compute/ops/table/rows/picking.hpp"

#include "compute/ops/table/contents.hpp"

namespace warplight::ops {
namespace {

void move_with_rows(const RowSources& rows, Facts& facts) {
  if (const Names labels = facts.rows.labels) {
    auto picked = std::make_shared<std::vector<std::string>>();
    for (const int row : *rows) picked->push_back(labels->at(row));
    facts.rows.labels = std::move(picked);
  }
  auto columns = std::make_shared<Columns>(*facts.columns);
  for (Column& column : *columns) column.spellings = picked_spellings(column.spellings, rows);
  facts.columns = std::move(columns);
}

}  // namespace

void make_from_rows(const Dispatcher& dispatcher, const Array<int>& rows) {
  Call& call = dispatcher.call();
  Layout layout{Shape::table(rows.size(), call.shape().cols), call.facts()};
  if (call.facts().rows.labels || has_spellings(columns_of(call))) {
    call.untimed([&] {
      move_with_rows(std::make_shared<std::vector<int>>(dispatcher.download(rows)), layout.facts);
    });
  }
  const Cells out = cells_of(call.make(0, layout).view());
  dispatcher.cells(moving("gather rows", 2 * out.bytes()), out.rows, out.columns,
                   PickCells{cells_of(call.in()), rows.data(), nullptr, out}, 2);
}

}  // namespace warplight::ops
