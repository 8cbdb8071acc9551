#pragma once

#include "compute/ops/table/rows/kernels.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {

/// Makes the result from these rows of the input, with their labels.
inline void make_from_rows(const Place& place, const Array<int>& rows) {
  Call& call = place.call();
  Layout layout{Shape::table(rows.size(), call.shape().cols), call.facts()};
  if (const auto& labels = call.facts().rows.labels) {
    call.untimed([&] {
      auto picked = std::make_shared<std::vector<std::string>>();
      for (const int row : place.download(rows)) picked->push_back(labels->at(row));
      layout.facts.rows.labels = std::move(picked);
    });
  }
  const Cells out = cells_of(call.make(0, layout).view());
  place.cells(moving("gather rows", 2 * out.bytes()), out.rows, out.columns,
              PickCells{cells_of(call.in()), rows.data(), nullptr, out}, 2);
}

}  // namespace warplight::ops
