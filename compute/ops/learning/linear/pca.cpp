#include <lapack.h>

#include "compute/ops/common/judging.hpp"
#include "compute/ops/learning/checking/judges.hpp"
#include "compute/ops/learning/linear/linear.hpp"

namespace warplight::ops {
namespace {

/// Sums of products about `means`, given those of the terms followed by a constant 1.
SquareMatrix scatter_about(const SquareMatrix& products, const std::vector<double>& means) {
  const int one = products.side - 1;
  SquareMatrix scatter{one};
  for (int y = 0; y < one; ++y) {
    for (int x = 0; x < one; ++x) {
      scatter(y, x) = products(y, x) - means[y] * products(x, one) - means[x] * products(y, one) +
                      means[y] * means[x] * products(one, one);
    }
  }
  return scatter;
}

/// Beside a column of timestamps, the usual method leaves only rounding of the small components.
/// Jacobi's rotations of a matrix B with BᵀB = `scatter` keep the digits of each.
Eigenpairs graded_eigenpairs_of(SquareMatrix scatter) {
  const int side = scatter.side;
  std::vector<double> lengths(side);
  double least = HUGE_VAL;
  for (int i = 0; i < side; ++i) {
    lengths[i] = std::sqrt(greater(scatter(i, i), 0.0));
    if (lengths[i] > 0) least = lesser(least, lengths[i]);
  }
  if (!(std::ranges::max(lengths) > 1e3 * least)) return eigenpairs_of(std::move(scatter));
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x)
      scatter(y, x) /= greater(lengths[y], least) * greater(lengths[x], least);
  }
  const Eigenpairs even = eigenpairs_of(std::move(scatter));
  SquareMatrix columns{side};
  for (int x = 0; x < side; ++x) {
    for (int i = 0; i < side; ++i)
      columns(x, i) = std::sqrt(greater(even.values[i], 0.0)) * even.vectors(i, x) * lengths[x];
  }
  Eigenpairs pairs{std::vector<double>(side), {side}};
  const int work_size = 2 * side + 6;
  std::vector<double> work(work_size);
  int info = 0;
  LAPACK_dgesvj("G", "N", "V", &side, &side, columns.numbers.data(), &side, pairs.values.data(),
                &side, pairs.vectors.numbers.data(), &side, work.data(), &work_size, &info);
  if (info < 0) throw Error("the principal components could not be found");
  for (double& value : pairs.values) value = std::pow(work[0] * value, 2);
  return pairs;
}

double explained_share(const SquareMatrix& scatter, const Eigenpairs& pairs, int components) {
  double whole = 0;
  double explained = 0;
  for (int y = 0; y < scatter.side; ++y) {
    whole += scatter(y, y);
    for (int i = 0; i < components; ++i) {
      for (int x = 0; x < scatter.side; ++x)
        explained += pairs.vectors(i, y) * scatter(y, x) * pairs.vectors(i, x);
    }
  }
  return whole > 0 ? explained / whole : 1;
}

void make_scores(const Dispatcher& dispatcher, const Examples& examples,
                 const std::vector<DesignTerm>& terms, const std::vector<double>& weights,
                 const Columns& added) {
  const auto components = static_cast<int>(added.size());
  Model model = linear_model(examples, terms, weights, "pca");
  model.answer = Model::Answer::components;
  model.target = {};
  const Array<double> scores =
      answers_of(dispatcher, model, terms_in(model, examples.columns), examples.table);
  make_model(dispatcher, 3, std::make_shared<const Model>(std::move(model)));
  std::vector<int> kept = all_columns(examples);
  for (const int feature : examples.features) std::erase(kept, feature);
  const auto first = static_cast<int>(kept.size());
  const auto target = std::ranges::find(kept, examples.target);
  make_with_columns(
      dispatcher, examples, kept, added, scores,
      {.x = first,
       .y = first + lesser(components - 1, 1),
       .colour = target != kept.end() ? static_cast<int>(target - kept.begin()) : -1});
}

void analyse(Call& call) {
  const Dispatcher dispatcher(call);
  const Examples examples(dispatcher, Task::explore);
  const int count = examples.term_count();
  const int components = lesser(call.arguments().integer("components"), count);
  std::vector<DesignTerm> terms =
      call.arguments().boolean("standardise") ? examples.standard_terms() : examples.terms;
  terms.push_back({DesignTerm::Form::one});
  const SquareMatrix products = gram_of(dispatcher, terms, examples.rows_in(kTraining));
  std::vector<double> means(count);
  for (int i = 0; i < count; ++i) means[i] = products(i, count) / examples.training_rows;
  const SquareMatrix scatter = scatter_about(products, means);
  const Eigenpairs pairs = graded_eigenpairs_of(scatter);

  double whole = 0;
  for (int i = 0; i < count; ++i) whole += scatter(i, i);
  Columns added;
  std::vector<std::string> names;
  std::vector<double> weights;
  std::vector<double> loadings(static_cast<std::size_t>(count) * components);
  std::vector<double> variances;
  for (int i = 0; i < components; ++i) {
    const std::span vector = std::span(pairs.vectors.numbers).subspan(i * count, count);
    // Of a direction and its opposite, the one whose largest part is positive.
    const double sign =
        std::ranges::max(vector, {}, [](double part) { return std::round(1e9 * std::abs(part)); }) <
                0
            ? -1
            : 1;
    for (int x = 0; x < count; ++x)
      weights.push_back(loadings[x * components + i] = sign * vector[x]);
    weights.push_back(-sign * std::inner_product(vector.begin(), vector.end(), means.begin(), 0.0));
    added.push_back({names.emplace_back(fmt::format("PC{}", i + 1))});
    const double value = greater(pairs.values[i], 0.0);
    variances.insert(variances.end(), {value / whole, value / (examples.training_rows - 1)});
  }
  make_scores(dispatcher, examples, terms, weights, added);
  make_named_rows(dispatcher, 1, "component", names, {{"share"}, {"variance"}}, variances,
                  first_as_bars());
  make_named_rows(dispatcher, 2, "feature", examples.term_names, added, loadings, first_as_bars());
  if (examples.training_rows < examples.table.rows) {
    call.figure("hold-out explained variance",
                explained_share(
                    scatter_about(gram_of(dispatcher, terms, examples.rows_in(kHeldOut)), means),
                    pairs, components));
  }
  call.figure("explained variance", explained_share(scatter, pairs, components));
  examples.mention_gaps(call);
}

}  // namespace

Operation principal_components() {
  return {
      .name = "pca",
      .title = "Principal components",
      .summary =
          "Replaces the features by the rows' positions along the directions in which they vary "
          "most.",
      .inputs = {table_input()},
      .parameters = with_example_parameters(
          {integer("components", 2)
               .range(1, 4096)
               .slider(1, 16)
               .help("How many directions, up to one for each feature."),
           boolean("standardise", false).help("Gives every feature the same variance first.")},
          Task::explore),
      .results = {"scores", "variance", "components", "model"},
      .layout = no_layout_yet,
      .tolerance = {.twice = 1e-10},
      .error = judged_and_compared(components_error),
      .cases = example_cases({"", "target=kind,components=3,standardise=true,holdout=0.3"}),
      .variants = cpu_and_gpu(
          analyse, "All cores sum the covariances, and LAPACK finds their eigenvectors.", "tiled",
          "One kernel sums the covariances in tiles, and another projects the rows."),
  };
}

}  // namespace warplight::ops
