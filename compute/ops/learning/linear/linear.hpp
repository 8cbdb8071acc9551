#pragma once

// A linear model needs one pass over the rows, for the products of their terms. What is left has
// only a row and a column for each feature, and is done on the host.

#include "compute/ops/learning/examples/outcome.hpp"
#include "compute/ops/learning/linear/kernels.hpp"

namespace warplight::ops {

struct Eigenpairs {
  std::vector<double> values;  ///< From the largest down.
  SquareMatrix vectors;        ///< One in each row.
};

Eigenpairs eigenpairs_of(SquareMatrix symmetric);

SquareMatrix without_last_term(const SquareMatrix& products);

/// A model of one layer. `weights` has those of each output: one for each term, and then a bias.
Model linear_model(const Examples& examples, const std::vector<DesignTerm>& terms,
                   std::vector<double> weights, std::string learner);

/// The shortest w with (DᵀD + ridge·I)·w = Dᵀy, given the products of D's terms followed by y.
std::vector<double> least_squares(const SquareMatrix& products, double ridge);

/// Predicts with weights on `terms`, the last of which is the constant, and makes the results
/// `predictions`, `importance`, `coefficients` and `model`.
void report_linear(const Dispatcher& dispatcher, const Examples& examples,
                   const std::vector<DesignTerm>& terms, const std::vector<double>& weights);

}  // namespace warplight::ops
