#pragma once

#include "compute/ops/common/primitives/primitives.hpp"
#include "compute/ops/graph/structure/kernels.hpp"
#include "compute/ops/graph/structure/traversal.hpp"

namespace warplight::ops {

/// A Graph and its memory.
struct HeldGraph {
  Array<int> offsets;
  Array<int> heads;
  Array<double> weights;      ///< Empty if they are all 1.
  double heaviest = 1;        ///< No weight is above it.
  Merge merge = Merge::last;  ///< For an edge and its opposite, if the graph is made undirected.

  int nodes() const { return offsets.count() - 1; }
  Graph view() const {
    return {nodes(), heads.count(), offsets.data(), heads.data(), weights.data()};
  }
  /// Its weights, written out even if they are all 1.
  Array<double> all_weights(const Dispatcher& dispatcher) const;
};

inline EdgeKey edge_key_for(int nodes) { return {bits_below(nodes)}; }

/// The graph that has an edge for each run of EdgeKeys, and no weights.
HeldGraph graph_from(const Dispatcher& dispatcher, int nodes, const Runs& runs);
Array<double> merged_weights(const Dispatcher& dispatcher, const Runs& runs,
                             const WeightSource& source, Merge merge);
/// The keys of the edges backwards, and with `keeps_forwards` each also as it is.
Runs turned_edges(const Dispatcher& dispatcher, const HeldGraph& graph, bool keeps_forwards);

/// Whether each edge has an opposite of the same weight.
bool is_symmetric(const Dispatcher& dispatcher, const Graph& graph);
/// With each edge turned round.
HeldGraph reversed(const Dispatcher& dispatcher, const HeldGraph& graph);
/// With each edge in both directions. A symmetric graph names each link from both ends already.
HeldGraph undirected(const Dispatcher& dispatcher, const HeldGraph& graph);

struct Adjacency {
  Value matrix;  ///< Sparse, with the ids as row labels.
  // For each entry, if some edge was repeated.
  Array<double> shortest;
  Array<double> counts;
  std::string weight_fault;  ///< Why the weights are missing, if some were no numbers.
};

/// The call's first input, a table or a dense matrix, as a graph.
Adjacency read_dense_graph(const Dispatcher& dispatcher, Merge merge);

// A graph's matrix adds up repeated edges. What else is known of them goes with it to later steps,
// so that `sssp` takes the shortest even after `graph` or `pagerank`.

/// The facts of the matrix, which is at `dispatcher`, with what is known of its repeated edges.
Facts facts_with_repeats(const Dispatcher& dispatcher, const Adjacency& adjacency);

/// Takes that from the facts of the call's first input, unless a step has changed the matrix since.
void recall_repeats(const Dispatcher& dispatcher, Adjacency& adjacency);

}  // namespace warplight::ops
