// Least squares from products of the terms alone would square the condition of the problem, and
// lose all its digits for the powers of a year. So where those products show that the terms are
// close to dependent, they serve only to find better terms, and the rows are summed again in those.

#include "compute/ops/common/judging.hpp"
#include "compute/ops/learning/checking/judges.hpp"
#include "compute/ops/learning/linear/linear.hpp"

namespace warplight::ops {
namespace {

/// A weight for each term.
using Direction = std::vector<double>;

double dot(const Direction& a, const Direction& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_multiple(Direction& to, double factor, const Direction& from) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * from[i];
}

Direction combination_of(const std::vector<Direction>& basis, const double* factors) {
  Direction sum(basis.front().size());
  for (std::size_t i = 0; i < basis.size(); ++i) add_multiple(sum, factors[i], basis[i]);
  return sum;
}

/// The products of the rows' positions along each direction, followed by their targets.
SquareMatrix products_along(const Dispatcher& dispatcher, const Examples& examples,
                            const std::vector<DesignTerm>& terms,
                            const std::vector<Direction>& basis) {
  std::vector<double> weights;
  for (const Direction& direction : basis) {
    weights.insert(weights.end(), direction.begin(), direction.end());
    weights.insert(weights.end(), {0, 0});  // For the target, and the bias.
  }
  weights.resize(weights.size() + terms.size() - 1);
  weights.insert(weights.end(), {1, 0});
  const auto outputs = static_cast<int>(basis.size()) + 1;
  const Model along{.answer = Model::Answer::components,
                    .outputs = outputs,
                    .widths = {static_cast<int>(terms.size()), outputs},
                    .weights = std::move(weights)};
  const Array<double> positions = answers_of(dispatcher, along, terms, examples.table);
  std::vector<DesignTerm> columns(basis.size() + 1);
  for (int i = 0; i < std::ssize(columns); ++i) columns[i].column = i;
  return gram_of(dispatcher,
                 {positions.data(), examples.table.rows, static_cast<int>(columns.size())}, columns,
                 examples.rows_in(kTraining));
}

/// How long the rounding of the table's own numbers can make the column along a direction.
double noise_along(const Direction& direction, const std::vector<DesignTerm>& terms, int rows) {
  double size = 0;
  for (std::size_t i = 0; i < direction.size(); ++i) {
    size = std::hypot(size, direction[i] * (1 + std::abs(terms[i].centre * terms[i].scale)));
  }
  return 0x1p-49 * size * std::sqrt(rows);
}

/// Leaves `direction` at right angles to `others`, which are so to each other.
void remove_parts_along(const std::vector<Direction>& others, Direction& direction) {
  for (int pass = 0; pass < 2; ++pass) {
    for (const Direction& other : others)
      add_multiple(direction, -dot(direction, other) / dot(other, other), other);
  }
}

/// `terms` end with the target.
Direction best_weights(const Dispatcher& dispatcher, const Examples& examples,
                       const std::vector<DesignTerm>& terms) {
  constexpr double kWellApart = 1e-4;  // Of two eigenvalues.
  constexpr double kResolved = 1e-13;  // An eigenvalue further below the largest is only rounding.
  constexpr int kMostPasses = 6;       // Each resolves six more digits.
  const std::size_t count = terms.size() - 1;
  std::vector<Direction> basis(count, Direction(count));
  for (std::size_t i = 0; i < count; ++i) basis[i][i] = 1;
  std::vector<Direction> unseen;  // Those in which the rows do not differ.
  SquareMatrix products = gram_of(dispatcher, terms, examples.rows_in(kTraining));
  for (int pass = 1; pass < kMostPasses; ++pass) {
    Eigenpairs pairs = eigenpairs_of(without_last_term(products));
    if (pairs.values.back() > kWellApart * pairs.values.front()) break;
    std::vector<Direction> even;
    for (int i = 0; i < pairs.vectors.side; ++i) {
      Direction direction = combination_of(basis, &pairs.vectors(i, 0));
      const double length = std::sqrt(greater(pairs.values[i], kResolved * pairs.values.front()));
      const bool is_seen = i == 0 || length > noise_along(direction, terms, examples.training_rows);
      for (double& weight : direction) weight /= length;
      if (!is_seen) remove_parts_along(unseen, direction);
      (is_seen ? even : unseen).push_back(std::move(direction));
    }
    // So of all weights that fit equally, the basis gives the shortest.
    for (Direction& direction : even) remove_parts_along(unseen, direction);
    basis = std::move(even);
    products = products_along(dispatcher, examples, terms, basis);
  }
  return combination_of(basis, least_squares(products, 0).data());
}

void fit_line(Call& call) {
  const Dispatcher dispatcher(call);
  const Examples examples(dispatcher, Task::regress);
  const double mean = examples.target_moments.mean();
  std::vector<DesignTerm> terms = examples.standard_terms();
  terms.push_back({DesignTerm::Form::one});
  terms.push_back({DesignTerm::Form::number, examples.target, mean});
  std::vector<double> weights = best_weights(dispatcher, examples, terms);
  terms.pop_back();
  weights.back() += mean;
  report_linear(dispatcher, examples, terms, weights);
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
      .results = {"predictions", "importance", "coefficients", "model"},
      .layout = no_layout_yet,
      .tolerance = {.twice = 1e-10},
      .error = judged_and_compared(regression_error),
      .cases = example_cases({"target=amount", "target=x1,features=kind;x2;side,holdout=0"}),
      .variants = cpu_and_gpu(
          fit_line,
          "All cores sum the products of the terms, with vector instructions; again in better "
          "terms, if they are close to dependent.",
          "tiled",
          "One kernel standardises the rows and sums the products of their terms in tiles."),
  };
}

}  // namespace warplight::ops
