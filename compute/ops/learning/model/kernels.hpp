#pragma once

#include "compute/core/facts/model.hpp"
#include "compute/ops/learning/trees/bins.hpp"

namespace warplight::ops {

/// Adds the leaves that a row reaches, in some trees, to its outputs.
struct WalkTrees {
  Design design;
  int row_step;  ///< It takes one in so many of the table's rows.
  const std::int32_t* roots;
  int first_tree;
  int end_tree;
  const Model::Node* nodes;
  const float* leaves;
  int leaf_width;
  Cells outputs;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    const double* cells = design.table.row(row * row_step);
    for (int tree = first_tree; tree < end_tree; ++tree) {
      const Model::Node* node = nodes + roots[tree];
      while (node->term >= 0) {
        const double number = tree_feature(design.terms[node->term], cells);
        const bool goes_left =
            std::isnan(number) ? node->missing_goes_left != 0 : number < node->cut;
        node = nodes + node->next + (goes_left ? 0 : 1);
      }
      double* sums = outputs.row(row) + (leaf_width == 1 ? tree % outputs.columns : 0);
      for (int i = 0; i < leaf_width; ++i) sums[i] += leaves[node->next + i];
    }
  }
};

/// One layer, in f64: a weighted sum of a row's terms for each output, and then a bias.
struct WeighTerms {
  Design design;
  const double* weights;
  Cells outputs;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const double* own = weights + std::int64_t{at.column} * (design.count + 1);
    double sum = 0;
    for (int term = 0; term < design.count; ++term) sum += own[term] * design.at(at.row, term);
    outputs.at(at.row, at.column) = sum + own[design.count];
  }
};

/// Turns a network's outputs, which lie unit by unit, into rows.
struct WidenOutputs {
  const float* units;
  int pitch;
  Cells outputs;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    outputs.at(at.row, at.column) = units[std::int64_t{at.column} * pitch + at.row];
  }
};

struct GiveAnswer {
  Cells outputs;
  const double* classes;  ///< Null for an amount.
  double centre;
  double spread;
  double* answers;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    const double* own = outputs.row(row);
    int best = outputs.columns == 1 && own[0] > 0 ? 1 : 0;
    for (int i = 1; i < outputs.columns; ++i) best = own[i] > own[best] ? i : best;
    answers[row] = classes != nullptr ? classes[best] : centre + spread * own[0];
  }
};

}  // namespace warplight::ops
