#include "compute/ops/learning/linear/linear.hpp"

#include <fmt/format.h>
#include <lapack.h>

namespace warplight::ops {

Eigenpairs eigenpairs_of(SquareMatrix symmetric) {
  const int side = symmetric.side;
  if (!std::ranges::all_of(symmetric.numbers, [](double number) { return std::isfinite(number); }))
    throw Error("the squares of some numbers overflow; scale the columns down first");
  std::vector<double> values(side);
  const int work_size = 1 + 6 * side + 2 * side * side;
  const int index_size = 3 + 5 * side;
  std::vector<double> work(work_size);
  std::vector<int> indices(index_size);
  int info = 0;
  LAPACK_dsyevd("V", "L", &side, symmetric.numbers.data(), &side, values.data(), work.data(),
                &work_size, indices.data(), &index_size, &info);
  if (info != 0) throw Error("the eigenvalues of the features' products did not converge");
  Eigenpairs pairs{{values.rbegin(), values.rend()}, {side}};
  for (int y = 0; y < side; ++y)
    std::copy_n(&symmetric(side - 1 - y, 0), side, &pairs.vectors(y, 0));
  return pairs;
}

SquareMatrix without_last_term(const SquareMatrix& products) {
  SquareMatrix left{products.side - 1};
  for (int y = 0; y < left.side; ++y) {
    for (int x = 0; x < left.side; ++x) left(y, x) = products(y, x);
  }
  return left;
}

Model linear_model(const Examples& examples, const std::vector<DesignTerm>& terms,
                   std::vector<double> weights, std::string learner) {
  Model model = model_for(examples, terms, std::move(learner));
  const int count = examples.term_count();
  model.outputs = static_cast<int>(weights.size()) / (count + 1);
  model.widths = {count, model.outputs};
  std::vector<double> importance(count);
  for (std::size_t output = 0; output < weights.size(); output += count + 1) {
    for (int i = 0; i < count; ++i) importance[i] += std::abs(weights[output + i]);
  }
  share_importance(model, importance);
  model.weights = std::move(weights);
  return model;
}

std::vector<double> least_squares(const SquareMatrix& products, double ridge) {
  const int count = products.side - 1;
  const Eigenpairs pairs = eigenpairs_of(without_last_term(products));
  std::vector<double> weights(count);
  // A direction in which the rows do not differ, as when one feature repeats another, gets no
  // weight.
  for (int i = 0; i < count && pairs.values[i] > 1e-12 * pairs.values[0]; ++i) {
    double along = 0;
    for (int x = 0; x < count; ++x) along += pairs.vectors(i, x) * products(x, count);
    for (int x = 0; x < count; ++x)
      weights[x] += pairs.vectors(i, x) * along / (pairs.values[i] + ridge);
  }
  return weights;
}

void report_linear(const Dispatcher& dispatcher, const Examples& examples,
                   const std::vector<DesignTerm>& terms, const std::vector<double>& weights) {
  const auto count = static_cast<int>(terms.size());
  const int outputs = static_cast<int>(weights.size()) / count;

  // The coefficients are for the columns as they are, without centring or scaling.
  std::vector<double> coefficients(weights.size());
  Columns columns;
  const Column& target = columns_of(dispatcher.call())[examples.target];
  for (int output = 0; output < outputs; ++output) {
    double& intercept = coefficients[(count - 1) * outputs + output] =
        weights[(output + 1) * count - 1];
    for (int i = 0; i < count - 1; ++i) {
      const double weight = weights[output * count + i];
      coefficients[i * outputs + output] = weight * terms[i].scale;
      intercept -= weight * terms[i].scale * terms[i].centre;
    }
    const double shown = outputs > 1 ? examples.classes[output] : 0;
    columns.push_back({outputs == 1       ? "coefficient"
                       : target.is_text() ? target.words[static_cast<std::size_t>(shown)]
                                          : fmt::format("class {}", shown)});
  }
  report_learnt(dispatcher, examples,
                linear_model(examples, terms, weights, examples.classes.empty() ? "linreg" : "svm"),
                {}, 4);
  std::vector<std::string> names = examples.term_names;
  names.emplace_back("intercept");
  make_named_rows(dispatcher, 2, "feature", names, std::move(columns), coefficients,
                  first_as_bars());
  examples.mention_gaps(dispatcher.call());
}

}  // namespace warplight::ops
