#pragma once

// How a table becomes examples for a model.

#include "compute/ops/learning/examples/kernels.hpp"
#include "compute/ops/table/statistics/statistics.hpp"

namespace warplight::ops {

enum class Task : std::uint8_t { automatic, classify, regress, explore };

/// The columns that a step's settings name. A model that only explores may have no target: -1.
int target_of(const Request& request, Task task);
std::vector<int> features_of(const Request& request, int target);

Parameter task_parameter();

/// A model's own parameters, followed by those that all models have.
std::vector<Parameter> with_example_parameters(std::vector<Parameter> own, Task task);

struct Examples {
  /// Of the call's first input, as its settings say.
  Examples(const Dispatcher& dispatcher, Task task);
  /// All of some rows, whose last column has their classes.
  Examples(const Dispatcher& dispatcher, const ConstCells& cells, Columns described);

  ConstCells table;
  Columns columns;
  int target = -1;               ///< Negative if a model that only explores was given none.
  ColumnMoments target_moments;  ///< Over the training rows, like all that follows.
  std::vector<double> classes;   ///< The target's numbers. Empty unless classifying.

  Array<std::uint8_t> roles;
  bool holds_out = false;
  int training_rows = 0;

  /// A term for each column of numbers, centred, and one for each word of a column of text.
  std::vector<DesignTerm> terms;
  std::vector<std::string> term_names;
  std::vector<ColumnMoments> term_moments;  ///< Those of a 0 and a 1, for a word.
  std::vector<int> features;                ///< The columns that they read.
  std::vector<double> typical_row;

  int term_count() const { return static_cast<int>(terms.size()); }
  RowChoice rows_in(RowUse role) const { return {roles.data(), role}; }
  /// The terms with a standard deviation of 1. Those for words stay 0 or 1.
  std::vector<DesignTerm> standard_terms() const;
  /// For a model that takes a missing number as its column's mean.
  void mention_gaps(Call& call) const;

  /// The mean and the standard deviation of an amount; 0 and 1 for classes.
  std::pair<double, double> target_scale() const;
  /// For each row, the number of its class, or its amount on that scale.
  Array<float> labels(const Dispatcher& dispatcher) const;
  Array<int> listed(const Dispatcher& dispatcher, RowUse role) const;

 private:
  void survey(const Dispatcher& dispatcher, Task task);
};

/// A table for checks, with overlapping classes in `kind`, a `side` that is 0 or 1, an `amount`,
/// and `features` numbers that they depend on, of which a few are missing.
Value example_table(int rows, int features);

/// Each of `settings` on small and larger example tables.
TestCases example_cases(const std::vector<std::string>& settings);

}  // namespace warplight::ops
