#pragma once

#include "compute/ops/graph/structure/kernels.hpp"
#include "compute/ops/graph/structure/traversal.hpp"
#include "compute/ops/portable/primitives/primitives.hpp"

namespace warplight::ops {

/// A Graph and its memory.
struct HeldGraph {
  Array<int> offsets;
  Array<int> heads;
  Array<double> weights;  ///< Empty if they are all 1.
  double heaviest = 1;

  int nodes() const { return offsets.count() - 1; }
  Graph view() const {
    return {nodes(), heads.count(), offsets.data(), heads.data(), weights.data()};
  }
  /// Its weights, written out even if they are all 1.
  Array<double> all_weights(const Place& place) const;
};

inline EdgeKey edge_key_for(int nodes) { return {bits_below(nodes)}; }

/// The graph that has an edge for each run of EdgeKeys.
HeldGraph graph_from(const Place& place, int nodes, const Runs& runs,
                     const WeightSource& source = {});

/// Whether each edge has an opposite of the same weight.
bool is_symmetric(const Place& place, const Graph& graph);
/// With each edge turned round.
HeldGraph reversed(const Place& place, const HeldGraph& graph);
/// With each edge in both directions.
HeldGraph undirected(const Place& place, const HeldGraph& graph);

/// The call's first input, a table of edges, as a sparse matrix with the ids as row labels.
Value read_edge_list(const Place& place);

}  // namespace warplight::ops
