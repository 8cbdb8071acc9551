#include "compute/ops/table/statistics/statistics.hpp"

namespace warplight::ops {
namespace {

void correlate(Call& call) {
  std::vector<int> chosen = listed_numbers(call, "of");
  leave_out_long_ids(call, "of", chosen);
  if (chosen.empty()) throw Error("the table has no column of numbers");
  const Dispatcher dispatcher(call);
  const auto count = static_cast<int>(chosen.size());
  const std::vector<ColumnMoments> moments = moments_of(dispatcher, chosen);

  // A pair's sums are over the rows that have both. Multiplying by terms that say which cells are
  // present gives all such sums in one product. Without gaps, a column of ones does for them all.
  const bool has_gaps = std::ranges::any_of(
      moments, [&](const ColumnMoments& column) { return column.count < call.shape().rows; });
  std::vector<DesignTerm> terms;
  for (const DesignTerm::Form form :
       {DesignTerm::Form::number, DesignTerm::Form::is_present, DesignTerm::Form::square}) {
    for (int i = 0; i < count && (has_gaps || form == DesignTerm::Form::number); ++i) {
      const double span = moments[i].most - moments[i].least;
      terms.push_back({form, chosen[i], moments[i].mean(), span > 0 ? 1 / span : 0});
    }
  }
  if (!has_gaps) terms.push_back({DesignTerm::Form::one});
  const SquareMatrix sums = gram_of(dispatcher, terms);
  const auto present = [&](int i) { return has_gaps ? count + i : count; };
  const auto scatter = [&](int i, int beside) {
    const double squares = has_gaps ? sums(2 * count + i, present(beside)) : sums(i, i);
    const double sum = sums(i, present(beside));
    const double about_mean = squares - sum * sum / sums(present(i), present(beside));
    return about_mean > 1e-12 * squares ? about_mean : NAN;
  };

  Columns columns;
  auto labels = std::make_shared<std::vector<std::string>>();
  std::vector<double> numbers;
  for (int y = 0; y < count; ++y) {
    columns.push_back({labels->emplace_back(columns_of(call)[chosen[y]].name)});
    for (int x = 0; x < count; ++x) {
      const double joint =
          sums(y, x) - sums(y, present(x)) * sums(x, present(y)) / sums(present(y), present(x));
      numbers.push_back(std::clamp(joint / std::sqrt(scatter(y, x) * scatter(x, y)), -1.0, 1.0));
    }
  }
  Layout layout = table_layout(count, std::move(columns), PlotHint{.form = PlotHint::Form::cells});
  layout.facts.rows.labels = std::move(labels);
  make_table(dispatcher, 0, layout, numbers);
}

}  // namespace

Operation correlation() {
  return {
      .name = "correlation",
      .title = "Correlation",
      .summary =
          "Gives Pearson's correlation of each pair of columns, over the rows that have both.",
      .inputs = {table_input()},
      .parameters = {text("of").help("The columns. If none is given, all that hold numbers.")},
      .layout = no_layout_yet,
      .cases = table_cases({"", "of=b;a"}) +
               TestCases{noise_case("", {Shape::matrix(DType::f64, 700, 37)}),
                         noise_case("", {Shape::matrix(DType::f32, 129, 15)})},
      .variants = cpu_and_gpu(
          correlate, "Each core sums the products of a band of rows, with vector instructions.",
          "tiled",
          "Blocks centre rows as they load them, and sum tiles of products in "
          "registers."),
  };
}

}  // namespace warplight::ops
