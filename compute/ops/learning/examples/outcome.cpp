#include "compute/ops/learning/examples/outcome.hpp"

namespace warplight::ops {
namespace {

/// From four of SumErrors' sums.
double score_of(const double* sums, bool classifies) {
  return 1 - sums[1] / (classifies ? sums[0] : sums[3] - sums[2] * sums[2] / sums[0]);
}

void report_scores(const Dispatcher& dispatcher, const Examples& examples,
                   const Array<double>& predictions) {
  const bool classifies = !examples.classes.empty();
  const Sums<8> sums =
      dispatcher.fold(moving("score", 17.0 * examples.table.rows), examples.table.rows,
                      SumErrors{examples.table, examples.target, predictions.data(),
                                examples.roles.data(), classifies, examples.target_moments.mean()});
  for (const auto& [name, of] : {std::pair{"hold-out", sums.of + 4}, {"training", sums.of}}) {
    if (of[0] == 0) continue;
    if (const double score = score_of(of, classifies); std::isfinite(score))
      dispatcher.call().figure(fmt::format("{} {}", name, classifies ? "accuracy" : "R2"), score);
    if (!classifies)
      dispatcher.call().figure(fmt::format("{} RMSE", name), std::sqrt(of[1] / of[0]));
  }
}

/// Classes are shown over the two numbers that matter most, and amounts against their predictions.
PlotHint plot_hint_of(const Examples& examples, std::span<const int> order, Predictor predict) {
  const int prediction = examples.table.columns;
  PlotHint hint{.x = examples.target,
                .y = prediction,
                .colour = examples.target,
                .shows_classes = !examples.classes.empty(),
                .predict = std::move(predict),
                .features = examples.features,
                .typical_row = examples.typical_row};
  std::vector<int> axes;
  for (const int term : order) {
    if (examples.terms[term].form == DesignTerm::Form::number)
      axes.push_back(examples.terms[term].column);
  }
  if (hint.shows_classes && !axes.empty()) hint.x = axes[0];
  if (hint.shows_classes && axes.size() > 1) hint.y = axes[1];
  return hint;
}

}  // namespace

std::vector<int> all_columns(const Examples& examples) {
  std::vector<int> columns(examples.table.columns);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

void make_with_columns(const Dispatcher& dispatcher, const Examples& examples,
                       const std::vector<int>& kept, const Columns& added,
                       const Array<double>& numbers, PlotHint hint) {
  Call& call = dispatcher.call();
  Columns columns;
  for (const int column : kept) columns.push_back(columns_of(call)[column]);
  for (const Column& column : added) add_column(columns, column);
  if (examples.holds_out) add_column(columns, {.name = "held_out", .is_derived = true});
  Layout layout = table_layout(examples.table.rows, std::move(columns), std::move(hint));
  layout.facts.rows.labels = call.facts().rows.labels;
  const Cells out = cells_of(call.make(0, layout).view());
  const Array<int> placed = dispatcher.upload(kept);
  dispatcher.cells(moving("write the table", 2 * out.bytes()), out.rows, out.columns,
                   AppendColumns{examples.table,
                                 placed.data(),
                                 placed.count(),
                                 {numbers.data(), out.rows, static_cast<int>(added.size())},
                                 examples.roles.data(),
                                 out},
                   3);
}

void make_named_rows(const Dispatcher& dispatcher, int result, const std::string& heading,
                     const std::vector<std::string>& names, Columns columns,
                     const std::vector<double>& numbers, std::optional<PlotHint> hint) {
  std::vector<double> cells;
  for (std::size_t row = 0; row < names.size(); ++row) {
    cells.push_back(static_cast<double>(row));
    for (std::size_t x = 0; x < columns.size(); ++x)
      cells.push_back(numbers[row * columns.size() + x]);
  }
  Columns all = {text_column(heading, names)};
  for (Column& column : columns) add_column(all, std::move(column));
  make_table(dispatcher, result, table_layout(std::ssize(names), std::move(all), std::move(hint)),
             cells);
}

void report_learnt(const Dispatcher& dispatcher, const Examples& examples, Model model,
                   Array<double> predictions, int count) {
  if (predictions.size() == 0)
    predictions = answers_of(dispatcher, model, terms_in(model, examples.columns), examples.table);
  report_scores(dispatcher, examples, predictions);
  const auto learnt = std::make_shared<const Model>(std::move(model));
  const std::vector<int> order = by_importance(*learnt);
  make_with_columns(dispatcher, examples, all_columns(examples), {learnt->target}, predictions,
                    plot_hint_of(examples, order, predictor_of(learnt, examples.columns)));
  std::vector<std::string> names;
  std::vector<double> shares;
  for (const int term : order) {
    names.push_back(examples.term_names[term]);
    shares.push_back(learnt->terms[term].importance);
  }
  make_named_rows(dispatcher, 1, "feature", names, {{"importance"}}, shares, first_as_bars());
  make_model(dispatcher, count - 1, learnt);
}

double score_gap(const Trial& trial) {
  const auto score = [&](const Value& result) {
    const PlotHint& hint = *result.facts().plot_hint;
    const ConstCells cells = cells_of(result.host().view());
    std::vector<double> predictions(cells.rows);
    std::vector<std::uint8_t> roles(cells.rows);
    const SumErrors job{cells,        hint.colour,        predictions.data(),
                        roles.data(), hint.shows_classes, 0};
    Sums<8> sums;
    for (int row = 0; row < cells.rows; ++row) {
      predictions[row] = cells.at(row, trial.request.shape().cols);
      if (std::isfinite(cells.at(row, hint.colour))) job(sums, {row, 0, 0});
    }
    return score_of(sums.of, hint.shows_classes);
  };
  return std::abs(score(trial.results.front()) - score(trial.expected.front()));
}

}  // namespace warplight::ops
