#pragma once

#include "compute/core/facts/column.hpp"
#include "compute/core/value/value.hpp"

namespace warplight {

/// A model's answer for each of some rows, which are laid out like those of its table.
using Predictor = std::function<std::vector<double>(std::span<const double> rows)>;

/// How a table, or a result for each node of a graph, is best drawn.
struct PlotHint {
  enum class Form : std::uint8_t {
    scatter,    ///< A dot for each row.
    bars,       ///< A bar for each row, named by `x` and as long as `y`.
    cells,      ///< A heat map.
    nodes,      ///< The graph, coloured by the value.
    positions,  ///< The graph, whose nodes' places are the value.
  };

  Form form = Form::scatter;
  // Columns, or negative to leave the choice open.
  int x = -1;
  int y = -1;
  int colour = -1;
  bool shows_classes = false;  ///< The numbers that give the colours only tell groups apart.

  /// For decision regions: answers in the numbers of the column `colour`, from the columns that
  /// are `features`. Those that are not on an axis are held as in `typical_row`.
  Predictor predict;
  std::vector<int> features;
  std::vector<double> typical_row;

  int last_key = -1;  ///< Bars are named by the columns from `x` to this one.

  Value graph;           ///< A sparse matrix, with a row for each row of the value.
  std::string quantity;  ///< What the number for each node is.

  // A graph's matrix adds up the edges that its list repeats. These have the same entries, and are
  // empty if none was repeated.
  Value shortest_edges;
  Value edge_counts;
};

/// The plot hint of a matrix that still has a row for each node of its graph, or null.
inline const PlotHint* graph_hint(const Shape& shape, const Facts& facts) {
  const PlotHint* hint = facts.plot_hint.get();
  const bool fits = hint != nullptr && hint->graph && shape.kind == Kind::matrix &&
                    shape.rows == hint->graph.shape().rows &&
                    shape.cols == (hint->form == PlotHint::Form::positions ? 2 : 1);
  return fits ? hint : nullptr;
}

inline const PlotHint* graph_hint(const Value& value) {
  return graph_hint(value.shape(), value.facts());
}

/// The header of a matrix's column in a table or a file.
inline std::string matrix_column_name(const Shape& shape, const Facts& facts, int column) {
  const PlotHint* nodes = graph_hint(shape, facts);
  if (nodes == nullptr) return default_column_name(column);
  return nodes->form == PlotHint::Form::nodes ? nodes->quantity : column == 0 ? "x" : "y";
}

}  // namespace warplight
