#include "compute/ops/graph/structure/building.hpp"

#include "compute/core/limits.hpp"

namespace warplight::ops {
namespace {

HeldGraph turned(const Place& place, const HeldGraph& from, bool keeps_forwards) {
  const Runs runs = turned_edges(place, from, keeps_forwards);
  HeldGraph graph = graph_from(place, from.nodes(), runs);
  const bool adds_up = keeps_forwards && from.merge == Merge::sum;
  if (from.weights.data() != nullptr || adds_up) {
    graph.weights =
        merged_weights(place, runs, {from.weights.data(), 1, keeps_forwards ? 2 : 1}, from.merge);
  }
  graph.heaviest = from.heaviest * (adds_up ? 2 : 1);
  graph.merge = from.merge;
  return graph;
}

}  // namespace

Array<double> HeldGraph::all_weights(const Place& place) const {
  if (weights.data() != nullptr) return weights;
  Array<double> ones = place.array<double>(heads.size());
  place.each(moving("read weights", ones.bytes()), ones.count(),
             ReadMagnitude{nullptr, DType::f64, ones.data()});
  return ones;
}

HeldGraph graph_from(const Place& place, int nodes, const Runs& runs) {
  HeldGraph graph{place.array<int>(nodes + 1), place.array<int>(runs.count())};
  const EdgeKey key = edge_key_for(nodes);
  place.each(moving("place edges", 16.0 * runs.count()), runs.count(),
             PlaceEdge{runs.list(), key, graph.heads.data()});
  place.each({"find offsets"}, nodes + 1, FindOffset{runs.list(), key, graph.offsets.data()}, 100);
  return graph;
}

Array<double> merged_weights(const Place& place, const Runs& runs, const WeightSource& source,
                             Merge merge) {
  Array<double> weights = place.array<double>(runs.count());
  place.each(moving("merge weights", 24.0 * runs.count()), runs.count(),
             MergeWeights{runs.list(), source, merge, weights.data()});
  return weights;
}

Runs turned_edges(const Place& place, const HeldGraph& graph, bool keeps_forwards) {
  const std::int64_t count = graph.heads.size() * (keeps_forwards ? 2 : 1);
  if (count > limits::kMaxSparseEntries)
    throw Error("the graph has too many edges to be made undirected");
  const EdgeKey key = edge_key_for(graph.nodes());
  const auto keys = place.array<std::uint64_t>(count);
  each_edge(place, "turn edges", graph.view(), KeyTurnedEdge{key, keeps_forwards, keys.data()});
  return runs_of(place, keys, 2 * key.bits);
}

bool is_symmetric(const Place& place, const Graph& graph) {
  constexpr int kStretch = WeighAsymmetry::kStretch;
  const cuda::Label label = moving("test symmetry", 4.0 * graph.edges + 4.0 * graph.nodes);
  return graph.edges == 0 ||
         place.fold(label, divide_up(graph.edges, kStretch), WeighAsymmetry{graph}, 20.0 * kStretch)
                 .balance == 0;
}

HeldGraph reversed(const Place& place, const HeldGraph& graph) {
  return is_symmetric(place, graph.view()) ? graph : turned(place, graph, false);
}

HeldGraph undirected(const Place& place, const HeldGraph& graph) {
  return is_symmetric(place, graph.view()) ? graph : turned(place, graph, true);
}

}  // namespace warplight::ops
