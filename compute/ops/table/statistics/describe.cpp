#include "compute/ops/primitive/sort/kernels.hpp"
#include "compute/ops/table/contents.hpp"
#include "compute/ops/table/statistics/statistics.hpp"

namespace warplight::ops {
namespace {

constexpr int kQuartiles = 3;

std::vector<double> quartiles_of(const Dispatcher& dispatcher, int column, int count) {
  const ConstCells table = cells_of(dispatcher.call().in());
  const Shape shape = Shape::matrix(DType::f64, table.rows, 1);
  const Storage numbers = dispatcher.call().temporary(shape);
  const Storage sorted = dispatcher.call().temporary(shape);
  dispatcher.each(moving("copy a column", 2 * shape.bytes()), table.rows,
                  CopyFinite{table, column, numbers.view().row<double>(0)}, 2);
  if (!dispatcher.is_gpu()) dispatcher.call().phase("radix sort");
  sort_ascending(dispatcher.call(), numbers.view(), sorted.view());
  const Array<double> quartiles = dispatcher.array<double>(kQuartiles);
  dispatcher.each({"read quartiles"}, kQuartiles,
                  ReadQuartiles{sorted.view().row<double>(0), count, quartiles.data()});
  return dispatcher.download(quartiles);
}

// Where each figure stands in a row of the result.
enum Figure : std::uint8_t {
  kMean = 3,
  kDeviation,
  kLeast,
  kMost = kLeast + kQuartiles + 1,
  kEarliest,
  kLatest
};

using Spelled = std::map<int, std::vector<std::string>>;

/// For whole numbers that f64 would round, and so make equal. A long double holds them all.
void describe_long(const Dispatcher& dispatcher, int index, std::span<double> row,
                   Spelled& spelled) {
  const Columns& columns = columns_of(dispatcher.call());
  const std::vector<double> cells =
      download_column(dispatcher, cells_of(dispatcher.call().in()), index);
  std::vector<double> rests = rests_of(columns[index]);
  rests.resize(cells.size());
  std::vector<long double> exact;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (std::isfinite(cells[i])) exact.push_back(static_cast<long double>(cells[i]) + rests[i]);
  }
  std::ranges::sort(exact);
  ColumnMoments above_least;
  for (const long double number : exact)
    above_least.include(static_cast<double>(number - exact[0]));
  row[kDeviation] = std::sqrt(above_least.scatter() / (above_least.count - 1));
  const auto put = [&](int figure, long double number) {
    row[figure] = static_cast<double>(number);
    if (number != std::trunc(number) || std::abs(number) >= 0x1p63L) return;
    spelled[figure].resize(columns.size());
    spelled[figure][index] = std::to_string(static_cast<std::int64_t>(number));
  };
  // Further apart, the mean's last digits are lost in f64, and are not claimed.
  row[kMean] = static_cast<double>(exact[0] + above_least.mean());
  if (above_least.most < 0x1p40) put(kMean, exact[0] + above_least.mean());
  for (int quarter = 0; quarter <= kQuartiles + 1; ++quarter) {
    const std::size_t quarters = (exact.size() - 1) * quarter;
    const long double low = exact[quarters / 4];
    put(kLeast + quarter, low + (exact[(quarters + 3) / 4] - low) * (quarters % 4) / 4);
  }
}

/// Dates get columns of their own, since one column has one type.
Columns figure_columns(const Columns& columns) {
  Columns out = {text_column("column", {}),
                 {"count"},
                 {"missing"},
                 {"mean"},
                 {"std"},
                 {"min"},
                 {"25%"},
                 {"50%"},
                 {"75%"},
                 {"max"}};
  std::set<TimeForm> forms;
  for (const Column& column : columns) {
    out.front().words.push_back(column.name);
    if (column.is_time()) forms.insert(column.time_form);
  }
  if (forms.empty()) return out;
  for (const char* name : {"earliest", "latest"}) {
    out.push_back({.name = name,
                   .type = forms.size() == 1 ? ColumnType::time : ColumnType::text,
                   .time_form = *forms.begin()});
  }
  return out;
}

double time_cell(const Column& from, double seconds, Column& to) {
  if (to.is_time()) return seconds;
  to.words.push_back(value_text(from, seconds));
  return static_cast<double>(to.words.size() - 1);
}

void summarise(Call& call) {
  const Dispatcher dispatcher(call);
  const Columns& columns = columns_of(call);
  std::vector<int> all(columns.size());
  std::iota(all.begin(), all.end(), 0);
  Columns out = figure_columns(columns);
  std::vector<double> numbers(all.size() * out.size(), NAN);
  Spelled spelled;
  const std::vector<ColumnMoments> found = moments_of(dispatcher, all);
  for (const int index : all) {
    call.progress(1.0 * index / call.shape().cols);
    const Column& column = columns[index];
    const ColumnMoments& moments = found[index];
    const std::span row = std::span(numbers).subspan(index * out.size(), out.size());
    std::ranges::copy(std::array{1.0 * index, moments.count, call.shape().rows - moments.count},
                      row.begin());
    if (column.is_text() || moments.count == 0) continue;
    if (column.is_time()) {
      row[kEarliest] = time_cell(column, moments.least, out[kEarliest]);
      row[kLatest] = time_cell(column, moments.most, out[kLatest]);
    } else if (column.is_rounded) {
      describe_long(dispatcher, index, row, spelled);
    } else {
      const std::vector<double> quartiles =
          quartiles_of(dispatcher, index, static_cast<int>(moments.count));
      std::ranges::copy(
          std::array{moments.mean(), std::sqrt(moments.scatter() / (moments.count - 1)),
                     moments.least, quartiles[0], quartiles[1], quartiles[2], moments.most},
          row.begin() + kMean);
    }
  }
  for (auto& [figure, texts] : spelled) {
    out[figure].spellings = listed_spellings(std::move(texts));
    out[figure].is_rounded = true;
  }
  make_table(dispatcher, 0,
             table_layout(std::ssize(all), out,
                          PlotHint{.form = PlotHint::Form::bars, .x = 0, .y = kMean}),
             numbers);
}

}  // namespace

Operation describe_columns() {
  return {
      .name = "describe",
      .title = "Describe columns",
      .summary =
          "Gives each column's count, mean, sample standard deviation, extremes and "
          "quartiles, or its earliest and latest time. Infinite cells count as missing.",
      .inputs = {table_input()},
      .layout = no_layout_yet,
      .cases = table_cases({""}) + typed_cases({""}),
      .variants =
          cpu_and_gpu(summarise, "One pass for the moments, and a radix sort of each column.",
                      "cub", "One kernel finds all the moments, and CUB sorts each column."),
  };
}

}  // namespace warplight::ops
