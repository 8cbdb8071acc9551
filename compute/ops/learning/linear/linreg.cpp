#include "compute/ops/learning/linear/linear.hpp"

namespace warplight::ops {
namespace {

void fit(Call& call) {
  const Place place(call);
  const Examples examples(place, Task::regress);
  const double mean = examples.target_moments.mean();
  std::vector<DesignTerm> terms = examples.standard_terms();
  terms.push_back({DesignTerm::Form::one});
  terms.push_back({DesignTerm::Form::number, examples.target, mean});
  std::vector<double> weights =
      least_squares(gram_of(place, terms, examples.rows_in(kTraining)), 0);
  terms.pop_back();
  weights.back() += mean;
  report_linear(place, examples, terms, weights);
}

}  // namespace

Operation linear_regression() {
  return {
      .name = "linreg",
      .title = "Linear regression",
      .summary =
          "Fits a column as a weighted sum of the others by least squares, and adds its "
          "predictions.",
      .inputs = {table_input()},
      .parameters = with_example_parameters({}, Task::regress),
      .results = {"predictions", "importance", "coefficients"},
      .layout = no_layout_yet,
      .tolerance = {.twice = 1e-10},
      .cases =
          [] {
            return example_cases({"target=amount", "target=x1,features=kind;x2;side,holdout=0"});
          },
      .variants =
          cpu_and_gpu(fit, "All cores sum the normal equations, with vector instructions.", "tiled",
                      "One kernel standardises the rows and sums the normal equations in tiles."),
  };
}

}  // namespace warplight::ops
