// Boosting and forests by the book: every split of the exact values is tried, with sums in f64.

#include <algorithm>
#include <cmath>
#include <random>

#include "compute/core/facts/plot_hint.hpp"
#include "compute/ops/learning/checking/judges.hpp"
#include "compute/ops/learning/checking/plain.hpp"

namespace warplight::ops {
namespace {

using namespace plain;

struct Slope {
  /// A forest's tree has one for each class. No case of `check` has more.
  std::array<double, 6> gradients{};
  double curvature = 0;

  Slope operator+(Slope other) const {
    std::ranges::transform(gradients, other.gradients, other.gradients.begin(), std::plus{});
    return {other.gradients, curvature + other.curvature};
  }
  Slope operator-(Slope other) const {
    std::ranges::transform(gradients, other.gradients, other.gradients.begin(), std::minus{});
    return {other.gradients, curvature - other.curvature};
  }
};

struct Node {
  std::vector<int> rows;  ///< All that reach it.
  std::vector<std::vector<int>>
      sorted;  ///< For each term, those that it learns from and that have it.
  int depth = 0;
  Slope whole;
  double gain = 0;
  int term = -1;
  long double threshold = 0;
  bool missing_goes_left = false;
};

class Grower {
 public:
  Grower(const Table& table, const Arguments& arguments, bool is_forest)
      : table_(table),
        by_leaf_(!is_forest && arguments.integer("grow") == 1),
        depth_(by_leaf_ ? INT32_MAX : arguments.integer("depth")),
        leaves_(by_leaf_ ? arguments.integer("leaves") : INT32_MAX),
        lambda_(is_forest ? 0 : arguments.real("lambda")),
        rate_(is_forest ? 1.0 / arguments.integer("trees") : arguments.real("rate")),
        takes_row_(arguments.real("row_share")),
        terms_tried_(std::max(static_cast<int>(arguments.real("column_share") *
                                               static_cast<double>(table.terms.size())),
                              1)) {
    for (const Vector& term : table.terms) {
      std::vector<int>& rows = sorted_.emplace_back(table.training);
      std::erase_if(rows, [&](int row) { return !std::isfinite(term[row]); });
      std::ranges::sort(rows, {}, [&](int row) { return term[row]; });
    }
  }

  /// Grows a tree on the training rows' slopes, and adds it to every row's margins.
  void add_tree(const std::vector<Slope>& slopes, std::span<Vector> margins) {
    slopes_.assign(table_.rows, {});
    for (const int row : table_.training)
      slopes_[row] = takes_row_(random_) ? slopes[row] : Slope{};
    std::vector<Node> leaves;
    leaves.push_back(part_of({all_below(table_.rows), sorted_, -1}, [](int) { return true; }));
    while (std::ssize(leaves) < leaves_) {
      const auto best = std::ranges::max_element(leaves, {}, &Node::gain);
      if (best->term < 0) break;
      const Node parent = std::move(*best);
      const auto goes_left = [&](int row) {
        const long double value = table_.terms[parent.term][row];
        return std::isfinite(value) ? value < parent.threshold : parent.missing_goes_left;
      };
      *best = part_of(parent, goes_left);
      leaves.push_back(part_of(parent, std::not_fn(goes_left)));
    }
    for (const Node& leaf : leaves) {
      const double weight = leaf.whole.curvature + lambda_;
      for (std::size_t output = 0; weight > 0 && output < margins.size(); ++output) {
        for (const int row : leaf.rows)
          margins[output][row] -= rate_ * leaf.whole.gradients.at(output) / weight;
      }
    }
  }

 private:
  Node part_of(const Node& parent, const std::function<bool(int)>& belongs) {
    Node node{.depth = parent.depth + 1};
    std::ranges::copy_if(parent.rows, std::back_inserter(node.rows), belongs);
    for (const int row : node.rows) node.whole = node.whole + slopes_[row];
    if (node.depth == depth_) return node;
    for (const std::vector<int>& rows : parent.sorted) {
      std::ranges::copy_if(rows, std::back_inserter(node.sorted.emplace_back()),
                           [&](int row) { return slopes_[row].curvature > 0 && belongs(row); });
    }
    std::vector<int> terms = all_below(static_cast<int>(sorted_.size()));
    std::ranges::shuffle(terms, random_);
    std::sort(terms.begin(), terms.begin() + terms_tried_);
    for (int i = 0; i < terms_tried_; ++i) try_splits(node, terms[i]);
    return node;
  }

  void try_splits(Node& node, int term) const {
    const auto merit = [&](const Slope& sum) {
      double squares = 0;
      for (const double gradient : sum.gradients) squares += gradient * gradient;
      return squares / (sum.curvature + lambda_);
    };
    const std::vector<int>& rows = node.sorted[term];
    const Vector& values = table_.terms[term];
    Slope missing = node.whole;
    for (const int row : rows) missing = missing - slopes_[row];
    Slope below;
    for (std::size_t i = 0; i + 1 < rows.size(); ++i) {
      below = below + slopes_[rows[i]];
      if (values[rows[i]] == values[rows[i + 1]]) continue;
      for (const bool missing_goes_left : {false, true}) {
        const Slope left = missing_goes_left ? below + missing : below;
        const Slope right = node.whole - left;
        const double gain = merit(left) + merit(right) - merit(node.whole);
        if (std::min(left.curvature, right.curvature) < 1 || !(gain > node.gain + 1e-6)) continue;
        node.gain = gain;
        node.term = term;
        node.threshold = (values[rows[i]] + values[rows[i + 1]]) / 2;
        node.missing_goes_left = missing_goes_left;
      }
    }
  }

  const Table& table_;
  bool by_leaf_;
  int depth_;
  int leaves_;
  double lambda_;
  double rate_;
  std::bernoulli_distribution takes_row_;
  int terms_tried_;
  std::mt19937 random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a check must repeat
  std::vector<std::vector<int>> sorted_;
  std::vector<Slope> slopes_;
};

/// One for each class. In boosting with two, the first stays 0.
using Margins = std::vector<Vector>;

Slope class_slope(const Margins& margins, int row, int output, bool is_it) {
  long double total = 0;
  for (const Vector& other : margins) total += std::exp(other[row] - margins[output][row]);
  const auto chance = static_cast<double>(1 / total);
  return {{chance - (is_it ? 1 : 0)}, (margins.size() > 2 ? 2 : 1) * chance * (1 - chance)};
}

Vector plain_predictions(const Table& table, const Arguments& arguments, bool is_forest,
                         bool classifies) {
  Grower grower(table, arguments, is_forest);
  const int outputs = classifies ? static_cast<int>(table.classes.size()) : 1;
  const long double mean = classifies ? 0 : table.mean_of(table.target);
  Margins margins(outputs, Vector(table.rows, mean));
  for (int round = 0; round < arguments.integer("trees"); ++round) {
    const Margins before = margins;
    std::vector<Slope> slopes(table.rows);
    if (is_forest && classifies) {
      for (const int row : table.training) {
        slopes[row].gradients.at(std::ranges::find(table.classes, table.target[row]) -
                                 table.classes.begin()) = -1;
        slopes[row].curvature = 1;
      }
      grower.add_tree(slopes, margins);
      continue;
    }
    for (int output = outputs == 2 ? 1 : 0; output < outputs; ++output) {
      for (const int row : table.training) {
        const long double miss = (is_forest ? mean : before[0][row]) - table.target[row];
        slopes[row] = classifies ? class_slope(before, row, output,
                                               table.target[row] == table.classes[output])
                                 : Slope{{static_cast<double>(miss)}, 1};
      }
      grower.add_tree(slopes, {&margins[output], 1});
    }
  }
  if (!classifies) return margins[0];
  Vector answers;
  for (int row = 0; row < table.rows; ++row) {
    const auto best =
        std::ranges::max_element(margins, {}, [&](const Vector& margin) { return margin[row]; });
    answers.push_back(table.classes[best - margins.begin()]);
  }
  return answers;
}

}  // namespace

double trees_error(const Trial& trial, bool is_forest) {
  const Arguments& arguments = trial.request.arguments();
  const bool classifies = trial.results[0].facts().plot_hint->shows_classes;
  const Table table(trial, true, arguments.integer("task") == 2);
  const Vector theirs = column_of(trial.results[0], trial.request.shape().cols);
  const Vector ours = plain_predictions(table, arguments, is_forest, classifies);
  const long double mean = table.mean_of(table.target);
  // The difference in accuracy, or in R².
  const auto gap_at = [&](const std::vector<int>& rows) {
    long double gap = 0;
    long double whole = 0;
    for (const int row : rows) {
      const auto loss = [&](long double answer) {
        return classifies ? (answer != table.target[row] ? 1 : 0)
                          : std::pow(answer - table.target[row], 2);
      };
      gap += loss(theirs[row]) - loss(ours[row]);
      whole += classifies ? 1 : loss(mean);
    }
    return static_cast<double>(std::abs(whole > 0 ? gap / whole : gap));
  };
  // A share of n rows has a standard deviation of up to 0.5/√n, and the difference of two has √2
  // times that. Three of those are put down to chance, on the rows that neither model has seen.
  const auto fewest = static_cast<double>(std::min(table.training.size(), table.held_out.size()));
  return std::max(gap_at(table.training),
                  fewest > 0 ? gap_at(table.held_out) - 1.5 * std::sqrt(2 / fewest) : 0);
}

}  // namespace warplight::ops
