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

Array<double> projected(const Dispatcher& dispatcher, const Examples& examples,
                        const std::vector<DesignTerm>& terms, const std::vector<double>& weights) {
  const Array<DesignTerm> placed_terms = dispatcher.upload(terms);
  const Array<double> placed_weights = dispatcher.upload(weights);
  const int count = placed_terms.count();
  const int outputs = placed_weights.count() / count;
  const int rows = examples.table.rows;
  Array<double> sums = dispatcher.array<double>(std::int64_t{rows} * outputs);
  dispatcher.cells(moving("project", 8.0 * rows * (count + outputs)), rows, outputs,
                   ProjectRow{examples.table,
                              {placed_terms.data(), count, placed_weights.data(), outputs},
                              {sums.data(), rows, outputs}},
                   4.0 * count);
  return sums;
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
  const bool classifies = !examples.classes.empty();
  const Array<DesignTerm> placed_terms = dispatcher.upload(terms);
  const Array<double> placed_weights = dispatcher.upload(weights);
  const Array<double> placed_classes = dispatcher.upload(examples.classes);
  Learnt learnt{dispatcher.array<double>(examples.table.rows), std::vector<double>(count - 1)};
  dispatcher.each(moving("predict", 8.0 * count * examples.table.rows), examples.table.rows,
                  PredictRow{examples.table,
                             {placed_terms.data(), count, placed_weights.data(), outputs,
                              classifies ? placed_classes.data() : nullptr},
                             learnt.predictions.data()},
                  4.0 * count * outputs);
  learnt.predict =
      row_by_row(examples.table.columns, [=, classes = examples.classes](const double* row) {
        return LinearModel{terms.data(), count, weights.data(), outputs,
                           classifies ? classes.data() : nullptr}
            .predict(row);
      });

  // The coefficients are for the columns as they are, without centring or scaling.
  std::vector<double> coefficients(weights.size());
  Columns columns;
  const Column& target = columns_of(dispatcher.call())[examples.target];
  for (int output = 0; output < outputs; ++output) {
    double& intercept = coefficients[(count - 1) * outputs + output] =
        weights[(output + 1) * count - 1];
    for (int i = 0; i < count - 1; ++i) {
      const double weight = weights[output * count + i];
      learnt.importance[i] += std::abs(weight);
      coefficients[i * outputs + output] = weight * terms[i].scale;
      intercept -= weight * terms[i].scale * terms[i].centre;
    }
    const double shown = outputs > 1 ? examples.classes[output] : 0;
    columns.push_back({outputs == 1       ? "coefficient"
                       : target.is_text() ? target.words[static_cast<std::size_t>(shown)]
                                          : fmt::format("class {}", shown)});
  }
  report_learnt(dispatcher, examples, learnt);
  std::vector<std::string> names = examples.term_names;
  names.emplace_back("intercept");
  make_named_rows(dispatcher, 2, "feature", names, std::move(columns), coefficients,
                  first_as_bars());
  examples.mention_gaps(dispatcher.call());
}

}  // namespace warplight::ops
