#pragma once

// How what a model has learnt becomes results.

#include "compute/ops/learning/model/applying.hpp"

namespace warplight::ops {

/// Makes the first result: the input's `kept` columns, then `added` ones whose numbers are in
/// `numbers`, and then `held_out` if any row is.
void make_with_columns(const Dispatcher& dispatcher, const Examples& examples,
                       const std::vector<int>& kept, const Columns& added,
                       const Array<double>& numbers, PlotHint hint);

/// Every column of the input.
std::vector<int> all_columns(const Examples& examples);

/// Makes a table whose first column is `names`. `numbers` has the other columns' rows.
void make_named_rows(const Dispatcher& dispatcher, int result, const std::string& heading,
                     const std::vector<std::string>& names, Columns columns,
                     const std::vector<double>& numbers, std::optional<PlotHint> hint);

/// Bars of the first column of numbers in make_named_rows' table.
inline PlotHint first_as_bars() { return {.form = PlotHint::Form::bars, .x = 0, .y = 1}; }

/// Reports the scores, and makes the results `predictions`, `importance` and, as the last of
/// `count`, `model`. Without `predictions` for every row, it asks the model.
void report_learnt(const Dispatcher& dispatcher, const Examples& examples, Model model,
                   Array<double> predictions = {}, int count = 3);

/// How far a result's accuracy or R² is from the expected one's, over all rows.
double score_gap(const Trial& trial);

}  // namespace warplight::ops
