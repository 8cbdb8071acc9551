#include "compute/core/cells/amounts.hpp"
#include "compute/ops/table/contents.hpp"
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

std::vector<int> converted_columns(const Request& request) {
  std::vector<int> converted = listed_columns(request, "numbers");
  std::erase_if(converted, [&](int column) {
    const Column& given = columns_of(request)[column];
    return given.is_number() && !given.is_rounded;
  });
  return converted;
}

std::vector<double> as_numbers(const Dispatcher& dispatcher, int index) {
  Call& call = dispatcher.call();
  const Column& column = columns_of(call)[index];
  std::vector<double> cells = download_column(dispatcher, cells_of(call.in()), index);
  if (!column.is_text()) return cells;
  std::vector<double> numbers;
  for (const std::string& word : column.words)
    numbers.push_back(amount_in(word).value_or(Amount{NAN}).number);
  std::int64_t lost = 0;
  for (double& cell : cells) {
    if (std::isnan(cell)) continue;
    cell = numbers[static_cast<std::size_t>(cell)];
    lost += int{std::isnan(cell)};
  }
  if (lost > 0) {
    call.note(fmt::format("the cells of \"{}\" that are no numbers ({}) are now missing",
                          column.name, lost));
  }
  return cells;
}

std::vector<Layout> chosen_layout(const Request& request) {
  Columns columns;
  const std::vector<int> converted = converted_columns(request);
  for (const int column : chosen_columns(request)) {
    const Column& given = columns_of(request)[column];
    columns.push_back(std::ranges::count(converted, column) > 0 ? Column{given.name} : given);
  }
  Layout layout = table_layout(request.shape().rows, std::move(columns));
  layout.facts.rows.labels = request.facts().rows.labels;
  return {layout};
}

void choose(Call& call) {
  const Dispatcher dispatcher(call);
  const Cells out = cells_of(call.out());
  const std::vector<int> chosen = chosen_columns(call);
  const Array<int> columns = dispatcher.upload(chosen);
  dispatcher.cells(moving("gather columns", 2 * out.bytes()), out.rows, out.columns,
                   PickCells{cells_of(call.in()), nullptr, columns.data(), out}, 2);
  for (const int column : converted_columns(call)) {
    const auto at = static_cast<int>(std::ranges::find(chosen, column) - chosen.begin());
    if (at < out.columns) upload_column(dispatcher, as_numbers(dispatcher, column), out, at);
  }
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
                     text("drop").help("Columns to leave out."),
                     text("numbers").help(
                         "Columns to turn into plain f64 numbers. Text that is no number becomes "
                         "missing, a time becomes seconds, and a long id is rounded.")},
      .layout = chosen_layout,
      .tolerance = kExact,
      .cases = table_cases({"keep=b;1", "drop=level"}) + typed_cases({"drop=day,numbers=code"}),
      .variants = cpu_and_gpu(choose, "Each core copies a band of rows.", "gather",
                              "A thread copies each cell of the result."),
  };
}

}  // namespace warplight::ops
