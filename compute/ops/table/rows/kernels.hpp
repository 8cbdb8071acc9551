#pragma once

#include "compute/ops/table/cells.hpp"

namespace warplight::ops {

/// Fills a table from chosen rows and columns of another. A null list stands for all of them.
struct PickCells {
  ConstCells from;
  const int* rows;
  const int* columns;
  Cells to;

  WARPLIGHT_PORTABLE void operator()(Cell cell) const {
    to.at(cell.row, cell.column) = from.at(rows != nullptr ? rows[cell.row] : cell.row,
                                           columns != nullptr ? columns[cell.column] : cell.column);
  }
};

struct PutColumn {
  const double* numbers;
  Cells to;
  int column;

  WARPLIGHT_PORTABLE void operator()(int row) const { to.at(row, column) = numbers[row]; }
};

/// A comparison of one column with a constant, as the outcomes that pass it.
struct Condition {
  enum Outcome : std::uint8_t { kUndecided = 0, kLess = 1, kEqual = 2, kMore = 4, kMissing = 8 };

  int column;
  int passing;
  // What counts as equal: one number, or every moment of a day.
  double least;
  double most;
  /// For text, the outcome of each word. The host compares every distinct word once, so the rows
  /// need only look theirs up.
  const std::uint8_t* outcomes;
  /// The outcomes are those of each row, since only its spelling tells.
  bool is_by_row;

  WARPLIGHT_PORTABLE bool holds(int row, double cell) const {
    const int outcome = std::isnan(cell)      ? kMissing
                        : outcomes != nullptr ? outcomes[is_by_row ? row : static_cast<int>(cell)]
                                              : 1 << (int{cell >= least} + int{cell > most});
    return (outcome & passing) != 0;
  }
};

struct MeetsConditions {
  ConstCells table;
  const Condition* conditions;
  int count;
  int needed;

  WARPLIGHT_PORTABLE bool operator()(int row) const {
    int met = 0;
    for (int i = 0; i < count; ++i)
      met += int{conditions[i].holds(row, table.at(row, conditions[i].column))};
    return met >= needed;
  }
};

}  // namespace warplight::ops
