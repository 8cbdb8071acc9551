#include "compute/ops/table/rows/picking.hpp"

namespace warplight::ops {
namespace {

std::vector<int> chosen_columns(const Request& request) {
  std::vector<int> chosen = listed_columns(request, "keep");
  if (chosen.empty()) {
    chosen.resize(request.shape().cols);
    std::iota(chosen.begin(), chosen.end(), 0);
  }
  for (const int dropped : listed_columns(request, "drop")) std::erase(chosen, dropped);
  if (chosen.empty()) throw UsageError("no column is left; drop fewer");
  return chosen;
}

std::vector<Layout> chosen_layout(const Request& request) {
  Columns columns;
  for (const int column : chosen_columns(request)) columns.push_back(columns_of(request)[column]);
  Layout layout = table_layout(request.shape().rows, std::move(columns));
  layout.facts.rows.labels = request.facts().rows.labels;
  return {layout};
}

void choose(Call& call) {
  const Place place(call);
  const Cells out = cells_of(call.out());
  const Array<int> columns = place.upload(chosen_columns(call));
  place.cells(moving("gather columns", 2 * out.bytes()), out.rows, out.columns,
              PickCells{cells_of(call.in()), nullptr, columns.data(), out}, 2);
}

}  // namespace

Operation choose_columns() {
  return {
      .name = "columns",
      .title = "Choose columns",
      .summary = "Keeps some columns of a table, in the order given.",
      .inputs = {table_input()},
      .parameters = {text("keep").help("Columns by name or by number from 1, such as mass;3. If "
                                       "none is given, all."),
                     text("drop").help("Columns to leave out.")},
      .layout = chosen_layout,
      .tolerance = kExact,
      .cases =
          [] {
            return table_cases({"keep=b;1", "drop=level"});
          },
      .variants = cpu_and_gpu(choose, "Each core copies a band of rows.", "gather",
                              "A thread copies each cell of the result."),
  };
}

}  // namespace warplight::ops
