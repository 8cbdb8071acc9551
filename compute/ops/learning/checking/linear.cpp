#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/ops/learning/checking/judges.hpp"
#include "compute/ops/learning/checking/plain.hpp"

namespace warplight::ops {
namespace {

using namespace plain;

void add_multiple(Vector& to, long double factor, const Vector& from) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * from[i];
}

/// Each row's weighted sum, by one column of a table of coefficients.
Vector outputs_of(const Table& table, const Vector& coefficients) {
  Vector sums(table.rows, coefficients.back());
  for (int term = 0; term < std::ssize(table.terms); ++term) {
    const long double mean = table.mean_of(table.terms[term]);
    for (int row = 0; row < table.rows; ++row) {
      const long double cell = table.terms[term][row];
      sums[row] += coefficients[term] * (std::isfinite(cell) ? cell : mean);
    }
  }
  return sums;
}

/// Divided by their spread, if `standardises`.
std::vector<Vector> centred_terms(const Table& table, bool standardises) {
  std::vector<Vector> terms;
  for (int term = 0; term < std::ssize(table.terms); ++term) {
    const long double spread = standardises ? table.spread_of(term) : 1;
    terms.emplace_back(table.rows);
    if (spread > 0) add_multiple(terms.back(), 1 / spread, table.centred(term));
  }
  return terms;
}

/// From the largest down.
Vector eigenvalues_of(std::vector<Vector> matrix) {
  const std::size_t side = matrix.size();
  const auto rotate = [](long double& a, long double& b, long double cosine, long double sine) {
    b = sine * std::exchange(a, cosine * a - sine * b) + cosine * b;
  };
  for (int sweep = 0; sweep < 20; ++sweep) {
    for (std::size_t p = 0; p < side; ++p) {
      for (std::size_t q = p + 1; q < side; ++q) {
        if (matrix[p][q] == 0) continue;
        const long double angle = std::atan(2 * matrix[p][q] / (matrix[q][q] - matrix[p][p])) / 2;
        const long double cosine = std::cos(angle);
        const long double sine = std::sin(angle);
        for (Vector& row : matrix) rotate(row[p], row[q], cosine, sine);
        for (std::size_t x = 0; x < side; ++x) rotate(matrix[p][x], matrix[q][x], cosine, sine);
      }
    }
  }
  Vector values;
  for (std::size_t i = 0; i < side; ++i) values.push_back(matrix[i][i]);
  std::ranges::sort(values, std::greater{});
  return values;
}

/// The steepest slope of |w|²/2 + c·Σ max(0, 1 − y·w·x)², as a share of that at w = 0.
double slope_of(const Table& table, const Vector& coefficients, long double wanted, double c) {
  const Vector outputs = outputs_of(table, coefficients);
  Vector pulls(table.rows);
  for (const int row : table.training) {
    const long double side = table.target[row] == wanted ? 1 : -1;
    pulls[row] = 2 * c * side * std::max(1 - side * outputs[row], 0.0L);
  }
  const std::vector<Vector> terms = centred_terms(table, true);
  Vector slopes;
  long double constant = coefficients.back();
  for (int term = 0; term < std::ssize(terms); ++term) {
    slopes.push_back(coefficients[term] * table.spread_of(term) - table.dot(pulls, terms[term]));
    if (!table.is_word[term]) constant += coefficients[term] * table.mean_of(table.terms[term]);
  }
  slopes.push_back(constant - table.dot(pulls, Vector(table.rows, 1)));
  return distance_at(all_below(static_cast<int>(slopes.size())), slopes, Vector(slopes.size()),
                     2 * c * static_cast<double>(table.training.size()));
}

}  // namespace

double regression_error(const Trial& trial) {
  const Table table(trial, true, true);
  std::vector<Vector> basis;
  const auto remove_basis_from = [&](Vector& column) {
    for (int pass = 0; pass < 2; ++pass) {
      for (const Vector& unit : basis) add_multiple(column, -table.dot(column, unit), unit);
    }
  };
  std::vector<Vector> terms = centred_terms(table, true);
  terms.insert(terms.begin(), Vector(table.rows, 1));
  for (Vector& term : terms) {
    remove_basis_from(term);
    const long double length = std::sqrt(table.dot(term, term));
    if (length < 1e-12 * std::sqrt(table.training.size())) continue;
    add_multiple(basis.emplace_back(table.rows), 1 / length, term);
  }
  Vector fitted(table.rows);
  for (const Vector& unit : basis) add_multiple(fitted, table.dot(table.target, unit), unit);

  const Vector predictions = column_of(trial.results[0], trial.request.shape().cols);
  const long double scale = std::max(largest_of(table.target), largest_of(predictions));
  return std::max(distance_at(table.training, predictions, fitted, scale),
                  distance_at(all_below(table.rows), predictions,
                              outputs_of(table, column_of(trial.results[2], 1)), scale));
}

double separation_error(const Trial& trial) {
  const Table table(trial, true);
  const int planes = trial.results[2].shape().cols - 1;
  const int first = table.classes.size() == 2 ? 1 : 0;
  if (planes + first != std::ssize(table.classes)) return HUGE_VAL;
  double error = 0;
  Vector highest(table.rows, first == 1 ? 0 : -HUGE_VALL);
  Vector chosen(table.rows, table.classes[0]);
  const Vector predictions = column_of(trial.results[0], trial.request.shape().cols);
  for (int plane = 0; plane < planes; ++plane) {
    const long double wanted = table.classes[first + plane];
    const Vector coefficients = column_of(trial.results[2], 1 + plane);
    error =
        std::max(error, slope_of(table, coefficients, wanted, trial.request.arguments().real("c")));
    const Vector outputs = outputs_of(table, coefficients);
    for (int row = 0; row < table.rows; ++row) {
      const bool is_tie = std::abs(outputs[row] - highest[row]) < 1e-12;
      if (is_tie ? predictions[row] == wanted : outputs[row] > highest[row]) chosen[row] = wanted;
      highest[row] = std::max(highest[row], outputs[row]);
    }
  }
  return std::max(error, distance_at(all_below(table.rows), predictions, chosen, 1));
}

double components_error(const Trial& trial) {
  const Table table(trial, false);
  std::vector<Vector> terms =
      centred_terms(table, trial.request.arguments().boolean("standardise"));
  for (Vector& term : terms) add_multiple(term, -table.mean_of(term), Vector(table.rows, 1));
  std::vector<Vector> scatter;
  long double scale = 0;
  for (const Vector& term : terms) {
    Vector& row = scatter.emplace_back();
    for (const Vector& other : terms) row.push_back(table.dot(term, other));
    scale = std::max(scale, largest_of(term));
  }
  const Vector values = eigenvalues_of(scatter);

  // Of all directions at right angles, only the right ones have these variances.
  const int components = trial.results[2].shape().cols - 1;
  const int first = trial.results[0].shape().cols - components -
                    (trial.request.arguments().real("holdout") > 0 ? 1 : 0);
  const auto apart = [](long double got, long double expected, long double unit) {
    return distance_at({0}, {got}, {expected}, unit);
  };
  double error = 0;
  for (int i = 0; i < components; ++i) {
    const Vector direction = column_of(trial.results[2], 1 + i);
    Vector scores(table.rows);
    for (std::size_t term = 0; term < terms.size(); ++term)
      add_multiple(scores, direction[term], terms[term]);
    error = std::max({error, apart(table.dot(scores, scores), values[i], values[0]),
                      distance_at(all_below(table.rows), column_of(trial.results[0], first + i),
                                  scores, scale)});
    if (const auto degrees = static_cast<long double>(table.training.size() - 1); degrees > 0) {
      error =
          std::max(error, apart(column_of(trial.results[1], 2)[i] * degrees, values[i], values[0]));
    }
    for (int j = 0; j <= i; ++j) {
      const Vector other = column_of(trial.results[2], 1 + j);
      error = std::max(
          error, apart(std::inner_product(other.begin(), other.end(), direction.begin(), 0.0L),
                       i == j ? 1 : 0, 1));
    }
  }
  return error;
}

double clustering_error(const Trial& trial) {
  const Arguments& arguments = trial.request.arguments();
  const Table table(trial, false);
  const int k = trial.results[1].shape().rows;
  const std::vector<Vector> terms = centred_terms(table, arguments.boolean("standardise"));
  const Vector clusters = column_of(trial.results[0], trial.request.shape().cols);
  if (!std::ranges::all_of(clusters,
                           [&](long double cluster) { return cluster >= 0 && cluster < k; }))
    return HUGE_VAL;
  Vector sizes(k);
  for (const int row : table.training) sizes[static_cast<int>(clusters[row])] += 1;

  std::vector<Vector> distances(table.rows, Vector(k));  // Squared, as the next three are.
  long double scale = 0;
  long double scatter = 0;
  long double gain = 0;
  for (int term = 0; term < std::ssize(terms); ++term) {
    const long double spread = arguments.boolean("standardise") ? table.spread_of(term) : 1;
    const long double mean = table.is_word[term] ? 0 : table.mean_of(table.terms[term]);
    Vector centres = column_of(trial.results[1], 1 + term);
    for (long double& centre : centres) centre = spread > 0 ? (centre - mean) / spread : 0;
    Vector shifts(k);
    for (int row = 0; row < table.rows; ++row) {
      for (int i = 0; i < k; ++i) distances[row][i] += std::pow(terms[term][row] - centres[i], 2);
    }
    for (const int row : table.training) {
      const int own = static_cast<int>(clusters[row]);
      shifts[own] += terms[term][row] - centres[own];
    }
    for (int i = 0; i < k; ++i) gain += sizes[i] > 0 ? shifts[i] * shifts[i] / sizes[i] : 0;
    scale += std::pow(largest_of(terms[term]), 2);
    scatter += table.dot(terms[term], terms[term]);
  }
  Vector own;
  Vector nearest;
  for (int row = 0; row < table.rows; ++row) {
    own.push_back(distances[row][static_cast<int>(clusters[row])]);
    nearest.push_back(std::ranges::min(distances[row]));
  }
  // It stops once the centres move by 1e-4 of the variance, which bounds what a round can gain.
  const bool had_time = arguments.integer("max_iterations") >= 100;
  return std::max(
      {distance_at(all_below(table.rows), own, nearest, scale),
       distance_at(all_below(k), column_of(trial.results[1], trial.results[1].shape().cols - 1),
                   sizes, 1),
       had_time && gain > 1e-3 * scatter + 1e-20 ? static_cast<double>(gain / scatter) : 0});
}

}  // namespace warplight::ops
