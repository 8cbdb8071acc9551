#include "compute/ops/learning/trees/declaration.hpp"

#include "compute/ops/learning/checking/judges.hpp"
#include "compute/ops/learning/examples/outcome.hpp"

namespace warplight::ops {

Parameter trees_parameter(int initial, std::string help) {
  return integer("trees", initial).range(1, 1e5).slider(1, 500).logarithmic().help(std::move(help));
}

Parameter depth_parameter(int initial) {
  return integer("depth", initial).range(1, 16).help("The most splits on the way to a leaf.");
}

Operation learner_of_trees(bool is_forest, std::vector<Parameter> own,
                           const std::vector<std::string>& settings) {
  own.insert(own.end(),
             {real("row_share", is_forest ? 0.632 : 1)
                  .range(0.01, 1)
                  .help("The share of training rows that each tree sees."),
              real("column_share", is_forest ? 0.5 : 1)
                  .range(0.001, 1)
                  .help("The share of features that each split chooses from."),
              integer("bins", 255)
                  .range(2, 255)
                  .help("Into how many ranges a feature with more distinct values is cut."),
              task_parameter()});
  return {
      .inputs = {table_input()},
      .parameters = with_example_parameters(std::move(own), Task::automatic),
      .results = {"predictions", "importance", "model"},
      .layout = no_layout_yet,
      // Right trees may cut features and draw rows differently, so only scores can be compared.
      .tolerance = {.twice = 0.02},
      .error =
          [is_forest](const Trial& trial) {
            return std::max(trees_error(trial, is_forest), score_gap(trial));
          },
      .cases = each_with_each(
          settings, {3, 19},
          [](int features) { return std::vector{example_table(1025 + 50 * features, features)}; }),
  };
}

}  // namespace warplight::ops
