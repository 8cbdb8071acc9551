#pragma once

#include "compute/ops/table/statistics/kernels.hpp"

namespace warplight::ops {

/// What a row is for. A model predicts for all three.
enum RowUse : std::uint8_t { kTraining, kHeldOut, kUnknown };

struct HoldOut {
  std::uint64_t seed;
  int count;
  int rows;
  std::uint8_t* roles;

  WARPLIGHT_PORTABLE void operator()(int stretch) const {
    roles[drawn_from_stretch(seed, stretch, count, rows)] = kHeldOut;
  }
};

struct MarkUnknown {
  ConstCells table;
  int target;
  std::uint8_t* roles;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    if (!std::isfinite(table.at(row, target))) roles[row] = kUnknown;
  }
};

struct MarkClass {
  ConstCells table;
  int target;
  double least;
  bool* is_present;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    const double cell = table.at(row, target);
    if (!std::isfinite(cell)) return;
    bool* const flag = is_present + static_cast<int>(cell - least);
    if (!load_atomically(flag)) store_atomically(flag, true);
  }
};

struct HasRole {
  RowChoice rows;

  WARPLIGHT_PORTABLE bool operator()(int row) const { return rows.has(row); }
};

/// The number of a row's class, or its amount in units of `spread` from `centre`.
struct ReadLabel {
  ConstCells table;
  int target;
  const double* classes;
  int class_count;
  double centre;
  double spread;
  const std::uint8_t* roles;
  float* labels;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    const double cell = table.at(row, target);
    int number = 0;
    while (number + 1 < class_count && classes[number] != cell) ++number;
    labels[row] = roles[row] == kUnknown
                      ? 0
                      : static_cast<float>(class_count > 0 ? number : (cell - centre) / spread);
  }
};

struct SumErrors {
  /// For training and then for held-out rows: how many, their squared errors or wrong classes, and
  /// the sum and the sum of squares of their targets about `centre`.
  using Total = Sums<8>;

  ConstCells table;
  int target;
  const double* predictions;
  const std::uint8_t* roles;
  bool classifies;
  double centre;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    const double wanted = table.at(at.row, target);
    const double error = predictions[at.row] - wanted;
    const double terms[] = {1, classifies ? (error != 0 ? 1 : 0) : error * error, wanted - centre,
                            (wanted - centre) * (wanted - centre)};
    WARPLIGHT_UNROLL
    for (int i = 0; i < 8; ++i) total.of[i] += roles[at.row] == i / 4 ? terms[i % 4] : 0;
  }
};

/// Writes some of a table's columns, then a model's, and then which rows were held out.
struct AppendColumns {
  ConstCells table;
  const int* kept;
  int kept_count;
  ConstCells added;
  const std::uint8_t* roles;
  Cells out;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const int beyond = at.column - kept_count;
    out.at(at.row, at.column) = beyond < 0                  ? table.at(at.row, kept[at.column])
                                : beyond < added.columns    ? added.at(at.row, beyond)
                                : roles[at.row] == kHeldOut ? 1
                                                            : 0;
  }
};

}  // namespace warplight::ops
