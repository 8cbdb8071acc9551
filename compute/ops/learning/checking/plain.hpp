#pragma once

#include <vector>

#include "compute/core/operation/operation.hpp"

namespace warplight::ops::plain {

using Vector = std::vector<long double>;

/// A trial's table, column by column.
struct Table {
  /// `learns_target` is false for a model that only explores.
  Table(const Trial& trial, bool learns_target, bool regresses = false);

  int rows;
  /// The features, with a 0 or 1 for each word. NaN is missing.
  std::vector<Vector> terms;
  std::vector<bool> is_word;
  Vector target;
  /// The target's distinct values, and its words in the order of their text.
  Vector classes;
  std::vector<int> training;
  std::vector<int> held_out;  ///< Those that have a target.

  /// Of the training rows that have a number.
  long double mean_of(const Vector& column) const;
  /// About the mean, which a missing number counts as. A word's 0 or 1 stays as it is.
  Vector centred(int term) const;
  /// Of the centred term over the training rows; 1 for a word.
  long double spread_of(int term) const;
  /// Over the training rows.
  long double dot(const Vector& a, const Vector& b) const;
};

Vector column_of(const Value& table, int column);

/// The largest difference at some rows, as a share of `scale`. Infinite for NaN.
double distance_at(const std::vector<int>& rows, const Vector& got, const Vector& expected,
                   long double scale);

std::vector<int> all_below(int count);

long double largest_of(const Vector& numbers);

}  // namespace warplight::ops::plain
