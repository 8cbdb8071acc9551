#include "compute/ops/primitive/sort/kernels.hpp"
#include "compute/ops/table/statistics/statistics.hpp"

namespace warplight::ops {
namespace {

constexpr int kQuartiles = 3;

std::vector<double> quartiles_of(const Place& place, int column, int count) {
  const ConstCells table = cells_of(place.call().in());
  const Shape shape = Shape::matrix(DType::f64, table.rows, 1);
  const Storage numbers = place.call().temporary(shape);
  const Storage sorted = place.call().temporary(shape);
  place.each(moving("copy a column", 2 * shape.bytes()), table.rows,
             CopyFinite{table, column, numbers.view().row<double>(0)}, 2);
  if (!place.is_gpu()) {
    place.call().phase("radix sort");
    sort_on_host(numbers.view(), sorted.view());
  } else if constexpr (kBuiltWithCuda) {
    launch_sort(place.queue(), numbers.view(), sorted.view());
  }
  const Array<double> quartiles = place.array<double>(kQuartiles);
  place.each({"read quartiles"}, kQuartiles,
             ReadQuartiles{sorted.view().row<double>(0), count, quartiles.data()});
  return place.download(quartiles);
}

void summarise(Call& call) {
  const Place place(call);
  const Columns& columns = columns_of(call);
  std::vector<int> all(columns.size());
  std::iota(all.begin(), all.end(), 0);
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
  std::vector<double> numbers;
  const std::vector<ColumnMoments> found = moments_of(place, all);
  for (const int column : all) {
    call.progress(1.0 * column / call.shape().cols);
    const ColumnMoments& moments = found[column];
    out.front().words.push_back(columns[column].name);
    numbers.insert(numbers.end(), {1.0 * column, moments.count, call.shape().rows - moments.count});
    if (!columns[column].is_text() && moments.count > 0) {
      const std::vector<double> quartiles =
          quartiles_of(place, column, static_cast<int>(moments.count));
      numbers.insert(numbers.end(),
                     {moments.mean(), std::sqrt(moments.scatter() / (moments.count - 1)),
                      moments.least, quartiles[0], quartiles[1], quartiles[2], moments.most});
    }
    numbers.resize((column + 1) * out.size(), NAN);
  }
  make_table(
      place, 0,
      table_layout(std::ssize(all), out, Depiction{.form = Depiction::Form::bars, .x = 0, .y = 3}),
      numbers);
}

}  // namespace

Operation describe_columns() {
  return {
      .name = "describe",
      .title = "Describe columns",
      .summary =
          "Gives each column's count, mean, sample standard deviation, extremes and "
          "quartiles. Infinite cells count as missing.",
      .inputs = {table_input()},
      .layout = no_layout_yet,
      .cases = [] { return table_cases({""}); },
      .variants =
          cpu_and_gpu(summarise, "One pass for the moments, and a radix sort of each column.",
                      "cub", "One kernel finds all the moments, and CUB sorts each column."),
  };
}

}  // namespace warplight::ops
