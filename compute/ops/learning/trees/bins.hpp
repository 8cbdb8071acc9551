#pragma once

// Trees see a feature only as the number of its bin. The cuts between bins are f64, so values that
// f32 cannot tell apart, such as two days written as 20240311 and 20240312, can still be split.

#include "compute/ops/learning/examples/kernels.hpp"

namespace warplight::ops {

inline constexpr int kBins = 256;
inline constexpr int kMissingBin = kBins - 1;

/// A feature as trees see it: unscaled, and NaN where it is missing.
WARPLIGHT_PORTABLE double tree_feature(const DesignTerm& term, const double* row) {
  const double cell = row[term.column];
  if (term.form == DesignTerm::Form::is_word) return cell == term.word ? 1 : 0;
  return std::isfinite(cell) ? cell : NAN;
}

/// `cuts` are a feature's kBins: where each bin ends, and then infinities.
WARPLIGHT_PORTABLE std::uint8_t bin_of(const double* cuts, double value) {
  if (std::isnan(value)) return kMissingBin;
  return static_cast<std::uint8_t>(
      bisect(0, kMissingBin - 1, [&](int i) { return cuts[i] <= value; }));
}

/// One feature of one training row.
struct Observation {
  double value;
  float label;
  int feature;
};

/// The training rows, and what is to be learnt from them.
struct LabelledRows {
  Design design;
  const std::uint8_t* roles;
  const float* labels;

  /// The value is NaN for any other row.
  WARPLIGHT_PORTABLE Observation at(int row, int feature) const {
    const double value = tree_feature(design.terms[feature], design.table.row(row));
    return {roles[row] == kTraining ? value : NAN, labels[row], feature};
  }
};

/// Copies some rows, one feature after another.
struct SampleFeatures {
  LabelledRows rows;
  int count;
  Observation* sample;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const int row = drawn_from_stretch(0, at.row, count, rows.design.table.rows);
    sample[std::int64_t{at.column} * count + at.row] = rows.at(row, at.column);
  }
};

/// A sample places a cut only between two of its own values. This lists all that lie in such gaps.
struct CollectNearCuts {
  LabelledRows rows;
  const double* gaps;  ///< kBins for each feature: the two ends of each gap, and then infinities.
  std::int64_t* count;
  std::int64_t room;
  Observation* found;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const Observation own = rows.at(at.row, at.column);
    const double* ends = gaps + at.column * kBins;
    const int below = bisect(0, kBins - 1, [&](int i) { return ends[i] < own.value; });
    if (below % 2 == 0 || own.value == ends[below]) return;
    if (const std::int64_t place = add_atomically(count, 1); place < room) found[place] = own;
  }
};

struct BinFeature {
  Design design;
  const double* cuts;
  std::uint8_t* bins;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    bins[std::int64_t{at.row} * design.count + at.column] = bin_of(
        cuts + at.column * kBins, tree_feature(design.terms[at.column], design.table.row(at.row)));
  }
};

}  // namespace warplight::ops
