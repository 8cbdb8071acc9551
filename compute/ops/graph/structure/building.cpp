#include "compute/ops/graph/structure/building.hpp"

#include "compute/core/limits.hpp"

namespace warplight::ops {
namespace {

HeldGraph turned(const Dispatcher& dispatcher, const HeldGraph& from, bool keeps_forwards) {
  const Runs runs = turned_edges(dispatcher, from, keeps_forwards);
  HeldGraph graph = graph_from(dispatcher, from.nodes(), runs);
  const bool adds_up = keeps_forwards && from.merge == Merge::sum;
  if (from.weights.data() != nullptr || adds_up) {
    graph.weights = merged_weights(dispatcher, runs,
                                   {from.weights.data(), 1, keeps_forwards ? 2 : 1}, from.merge);
  }
  graph.heaviest = from.heaviest * (adds_up ? 2 : 1);
  graph.merge = from.merge;
  return graph;
}

}  // namespace

Array<double> HeldGraph::all_weights(const Dispatcher& dispatcher) const {
  if (weights.data() != nullptr) return weights;
  Array<double> ones = dispatcher.array<double>(heads.size());
  dispatcher.each(moving("read weights", ones.bytes()), ones.count(),
                  ReadMagnitude{nullptr, DType::f64, ones.data()});
  return ones;
}

HeldGraph graph_from(const Dispatcher& dispatcher, int nodes, const Runs& runs) {
  HeldGraph graph{dispatcher.array<int>(nodes + 1), dispatcher.array<int>(runs.count())};
  const EdgeKey key = edge_key_for(nodes);
  dispatcher.each(moving("place edges", 16.0 * runs.count()), runs.count(),
                  PlaceEdge{runs.list(), key, graph.heads.data()});
  dispatcher.each({"find offsets"}, nodes + 1, FindOffset{runs.list(), key, graph.offsets.data()},
                  100);
  return graph;
}

Array<double> merged_weights(const Dispatcher& dispatcher, const Runs& runs,
                             const WeightSource& source, Merge merge) {
  Array<double> weights = dispatcher.array<double>(runs.count());
  dispatcher.each(moving("merge weights", 24.0 * runs.count()), runs.count(),
                  MergeWeights{runs.list(), source, merge, weights.data()});
  return weights;
}

Runs turned_edges(const Dispatcher& dispatcher, const HeldGraph& graph, bool keeps_forwards) {
  const std::int64_t count = graph.heads.size() * (keeps_forwards ? 2 : 1);
  if (count > limits::kMaxSparseEntries)
    throw Error("the graph has too many edges to be made undirected");
  const EdgeKey key = edge_key_for(graph.nodes());
  const auto keys = dispatcher.array<std::uint64_t>(count);
  each_edge(dispatcher, "turn edges", graph.view(),
            KeyTurnedEdge{key, keeps_forwards, keys.data()});
  return runs_of(dispatcher, keys, 2 * key.bits);
}

bool is_symmetric(const Dispatcher& dispatcher, const Graph& graph) {
  constexpr int kStretch = WeighAsymmetry::kStretch;
  const cuda::Label label = moving("test symmetry", 4.0 * graph.edges + 4.0 * graph.nodes);
  return graph.edges == 0 || dispatcher
                                     .fold(label, divide_up(graph.edges, kStretch),
                                           WeighAsymmetry{graph}, 20.0 * kStretch)
                                     .balance == 0;
}

HeldGraph reversed(const Dispatcher& dispatcher, const HeldGraph& graph) {
  return is_symmetric(dispatcher, graph.view()) ? graph : turned(dispatcher, graph, false);
}

HeldGraph undirected(const Dispatcher& dispatcher, const HeldGraph& graph) {
  return is_symmetric(dispatcher, graph.view()) ? graph : turned(dispatcher, graph, true);
}

}  // namespace warplight::ops
