#include "compute/ops/common/convergence.hpp"
#include "compute/ops/common/judging.hpp"
#include "compute/ops/learning/checking/judges.hpp"
#include "compute/ops/learning/linear/linear.hpp"

namespace warplight::ops {
namespace {

/// Minimises |w|²/2 + c·Σ max(0, 1 − y·w·x)² for one class against the rest. While the same rows
/// lie within the margin that is a least-squares problem, so each of Newton's steps solves one.
std::vector<double> separate(const Dispatcher& dispatcher, const Examples& examples,
                             std::vector<DesignTerm> terms, double wanted) {
  constexpr int kMostSteps = 100;
  Call& call = dispatcher.call();
  const double c = call.arguments().real("c");
  const int rows = examples.table.rows;
  const Array<DesignTerm> placed_terms = dispatcher.upload(terms);
  const Array<double> placed_weights = dispatcher.array<double>(placed_terms.size());
  const auto violates = dispatcher.array<std::uint8_t>(rows);
  terms.push_back({DesignTerm::Form::is_word, examples.target, 0.5, 2, wanted});
  const auto objective_at = [&](const std::vector<double>& weights) {
    dispatcher.write(placed_weights.data(), weights);
    const FindViolations job{examples.table,
                             {placed_terms.data(), placed_terms.count(), placed_weights.data(), 1},
                             terms.back(),
                             examples.roles.data(),
                             violates.data()};
    return std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0) / 2 +
           c * dispatcher
                   .fold(moving("find violations", 8.0 * rows * placed_terms.count()), rows, job,
                         4.0 * placed_terms.count())
                   .of[0];
  };

  std::vector<double> weights(placed_terms.size());
  double objective = objective_at(weights);
  for (int step = 0; step < kMostSteps; ++step) {
    call.progress(-1);
    call.plot(examples.classes.size() > 2 ? "each class's loss" : "loss",
              objective / (c * examples.training_rows));
    std::vector<double> next =
        least_squares(gram_of(dispatcher, terms, {violates.data(), 1}), 1 / (2 * c));
    double lower = objective_at(next);
    for (int halvings = 0; lower > objective * (1 + 1e-12) && halvings < 30; ++halvings) {
      std::ranges::transform(next, weights, next.begin(),
                             [](double a, double b) { return (a + b) / 2; });
      lower = objective_at(next);
    }
    weights = std::move(next);
    if (std::exchange(objective, lower) - lower <= 1e-12 * lower) return weights;
  }
  report_unconverged(call, fmt::format("the loss still falls after {} steps", kMostSteps),
                     "a lower c");
  return weights;
}

void fit_margin(Call& call) {
  const Dispatcher dispatcher(call);
  const Examples examples(dispatcher, Task::classify);
  std::vector<DesignTerm> terms = examples.standard_terms();
  terms.push_back({DesignTerm::Form::one});
  std::vector<double> weights;
  for (const double wanted :
       std::span(examples.classes).subspan(examples.classes.size() == 2 ? 1 : 0))
    std::ranges::copy(separate(dispatcher, examples, terms, wanted), std::back_inserter(weights));
  report_linear(dispatcher, examples, terms, weights);
}

}  // namespace

Operation linear_svm() {
  return {
      .name = "svm",
      .title = "Linear SVM",
      .summary =
          "Separates each class from the rest by a plane, with the squared hinge loss on "
          "standardised features, and adds its predictions.",
      .inputs = {table_input()},
      .parameters = with_example_parameters(
          {real("c", 1).range(1e-6, 1e6).slider(1e-3, 100).logarithmic().help(
               "What a row within the margin costs. A lower one gives a wider margin."),
           partial_parameter()},
          Task::classify),
      .results = {"predictions", "importance", "coefficients", "model"},
      .layout = no_layout_yet,
      .tolerance = {.twice = 1e-8},
      .error = judged_and_compared(separation_error),
      .cases = example_cases({"target=kind", "target=side,c=0.05,holdout=0.5"}),
      .variants =
          cpu_and_gpu(fit_margin, "Newton's method, with each step's sums on all cores.", "newton",
                      "Newton's method: one kernel finds the rows within the margin, and "
                      "another sums their products in tiles."),
  };
}

}  // namespace warplight::ops
