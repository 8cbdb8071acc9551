#pragma once

// Trees grow from histograms. Each feature is first cut into at most 255 bins. For each leaf and
// feature, a histogram then sums the slopes of the loss in each bin, and one sweep along it finds
// the best split. Rows never move: each only keeps the number of its leaf.

#include "compute/ops/learning/trees/bins.hpp"
#include "compute/ops/learning/trees/loss.hpp"

namespace warplight::ops {

/// A gradient in the upper half and a curvature in the lower, both as integers. One atomic then
/// adds both, and a child's histogram taken from its parent's gives its sibling's exactly.
using Packed = std::int64_t;

/// How many units of each half make 1.
struct Packing {
  float gradient;
  float curvature;

  WARPLIGHT_PORTABLE double gradient_in(Packed packed) const {
    return static_cast<double>(packed >> 32) / gradient;
  }
  WARPLIGHT_PORTABLE double curvature_in(Packed packed) const {
    return static_cast<double>(packed & 0xFFFFFFFF) / curvature;
  }

  /// With many rows a unit is coarse. Rounding up or down at random keeps the sums unbiased.
  WARPLIGHT_PORTABLE Packed pack(LossSlope slope, std::uint64_t noise) const {
    const auto rounded = [](float units, std::uint64_t bits) {
      return static_cast<Packed>(std::floor(units + static_cast<double>(bits & 0xFFFF) / 0x10000));
    };
    return rounded(slope.gradient * gradient, noise) * (Packed{1} << 32) +
           rounded(slope.curvature * curvature, noise >> 16);
  }
};

/// The rows' bins, and a set of histograms in each of many slots.
struct Histograms {
  const std::uint8_t* bins;
  int features;
  Packed* sums;

  WARPLIGHT_PORTABLE Packed* of(int slot, int feature = 0) const {
    return sums + (std::int64_t{slot} * features + feature) * kBins;
  }
  WARPLIGHT_PORTABLE const std::uint8_t* bins_of(int row) const {
    return bins + std::int64_t{row} * features;
  }

  WARPLIGHT_PORTABLE void count(int row, Packed packed, int slot) const {
    if (packed == 0) return;
    for (int feature = 0; feature < features; ++feature)
      add_atomically(of(slot, feature) + bins_of(row)[feature], packed);
  }
};

/// Starts a tree: puts every row in the root, and counts those that the tree may learn from.
struct PlantRow {
  Histograms histograms;
  const std::uint8_t* roles;
  const LossSlope* slopes;
  Packing packing;
  std::uint64_t seed;
  double row_share;
  Packed* packed;
  int* node_of;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    const std::uint64_t noise = hashed(seed, row);
    const bool is_taken =
        roles[row] == kTraining && static_cast<double>(noise >> 32) * 0x1p-32 < row_share;
    packed[row] = is_taken ? packing.pack(slopes[row], noise) : 0;
    node_of[row] = 0;
    histograms.count(row, packed[row], 0);
  }
};

/// What becomes of a leaf's rows.
struct Fork {
  int feature = -1;  ///< Negative if it stays a leaf.
  int last_bin = 0;  ///< The last that goes left.
  bool missing_goes_left = false;
  int left = 0;  ///< The right child is the next node.
  /// Only the smaller child is counted, into a new slot. The larger takes over the parent's.
  int counted_child = -1;
  int new_slot = 0;
  int parent_slot = 0;
};

struct RouteRow {
  Histograms histograms;
  const Fork* forks;  ///< For the nodes from `first_node`.
  int first_node;
  int count;
  const Packed* packed;
  int* node_of;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    const int index = node_of[row] - first_node;
    if (index < 0 || index >= count || forks[index].feature < 0) return;
    const Fork& fork = forks[index];
    const int bin = histograms.bins_of(row)[fork.feature];
    const bool goes_left = bin == kMissingBin ? fork.missing_goes_left : bin <= fork.last_bin;
    const int child = node_of[row] = fork.left + (goes_left ? 0 : 1);
    if (child == fork.counted_child) histograms.count(row, packed[row], fork.new_slot);
  }
};

struct SubtractChild {
  Histograms histograms;
  const Fork* forks;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const Fork& fork = forks[at.row];
    if (fork.counted_child >= 0)
      histograms.of(fork.parent_slot)[at.column] -= histograms.of(fork.new_slot)[at.column];
  }
};

struct Split {
  double gain = 0;
  Packed left = 0;
  Packed whole = 0;
  int last_bin = 0;
  bool missing_goes_left = false;
};

/// Sweeps a stretch of one feature's histogram of one leaf. The divisions take long, and a thread
/// for a whole histogram would leave most of the GPU idle.
struct FindSplit {
  static constexpr int kStretches = 16;
  static constexpr int kStretch = kBins / kStretches;

  Histograms histograms;
  const int* slots;
  Packing packing;
  double lambda;
  Split* splits;

  /// How far the loss falls if these rows get the value that suits them best, times two.
  WARPLIGHT_PORTABLE double merit(Packed sum) const {
    const double gradient = packing.gradient_in(sum);
    return gradient * gradient / (packing.curvature_in(sum) + lambda);
  }

  WARPLIGHT_PORTABLE void consider(Split& best, Packed left, int bin,
                                   bool missing_goes_left) const {
    const Packed right = best.whole - left;
    const auto least =
        static_cast<Packed>(packing.curvature);  // A child's curvature is at least 1.
    if ((left & 0xFFFFFFFF) < least || (right & 0xFFFFFFFF) < least) return;
    const double gain = merit(left) + merit(right);
    if (gain > best.gain) best = {gain, left, best.whole, bin, missing_goes_left};
  }

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const Packed* histogram = histograms.of(slots[at.row], at.column / kStretches);
    const int first = at.column % kStretches * kStretch;
    Split best;
    Packed left = 0;
    for (int bin = 0; bin < kBins; ++bin) {
      best.whole += histogram[bin];
      left += bin < first ? histogram[bin] : 0;
    }
    const Packed missing = histogram[kMissingBin];
    for (int bin = first; bin < lesser(first + kStretch, kMissingBin); ++bin) {
      if (histogram[bin] == 0) continue;
      left += histogram[bin];
      consider(best, left, bin, false);
      if (missing != 0) consider(best, left + missing, bin, true);
    }
    if (best.gain > 0) best.gain -= merit(best.whole);
    splits[std::int64_t{at.row} * histograms.features * kStretches + at.column] = best;
  }
};

/// Keeps the best of a histogram's stretches, and of equals the first.
struct KeepBestSplit {
  const Split* candidates;
  Split* splits;

  WARPLIGHT_PORTABLE void operator()(int histogram) const {
    const Split* own = candidates + std::int64_t{histogram} * FindSplit::kStretches;
    int best = 0;
    for (int i = 1; i < FindSplit::kStretches; ++i) best = own[i].gain > own[best].gain ? i : best;
    splits[histogram] = own[best];
  }
};

struct AddLeaf {
  const int* node_of;
  const float* values;
  int outputs;
  float* margins;  ///< Of this tree's output.

  WARPLIGHT_PORTABLE void operator()(int row) const {
    margins[std::int64_t{row} * outputs] += values[node_of[row]];
  }
};

}  // namespace warplight::ops
