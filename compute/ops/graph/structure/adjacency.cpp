#include "compute/ops/graph/structure/building.hpp"
#include "compute/ops/graph/structure/network.hpp"

namespace warplight::ops {
namespace {

/// The edges in both directions, and with them the shortest and the count of each link's.
void make_undirected(const Dispatcher& dispatcher, HeldGraph& graph, Adjacency& known,
                     bool keeps_repeats) {
  if (is_symmetric(dispatcher, graph.view())) return;
  const Runs runs = turned_edges(dispatcher, graph, true);
  const auto merged = [&](const Array<double>& weights, Merge merge) {
    return merged_weights(dispatcher, runs, {weights.data(), 1, 2}, merge);
  };
  // Each loop also joins two keys, and is no repeat, but it does no harm to treat it as one.
  if (keeps_repeats && (known.counts.size() > 0 || runs.count() < runs.keys.count())) {
    known.shortest = merged(known.shortest.size() > 0 ? known.shortest : graph.weights, Merge::min);
    known.counts = merged(known.counts, Merge::sum);
  }
  const Array<double> weights = merged(graph.weights, graph.merge);
  graph = graph_from(dispatcher, graph.nodes(), runs);
  graph.weights = weights;
}

void build(Call& call) {
  const Dispatcher dispatcher(call);
  const int choice = call.arguments().integer("repeats");
  const bool keeps_repeats = choice == 0;
  const Network network =
      keeps_repeats ? Network(dispatcher) : Network(dispatcher, static_cast<Merge>(choice - 1));
  HeldGraph graph = network.edges(Network::Weights::magnitudes);
  Adjacency made = keeps_repeats ? network.with_repeats() : Adjacency{};
  if (made.counts.size() > 0 && !call.arguments().boolean("weighted"))
    made.shortest = HeldGraph{.heads = graph.heads}.all_weights(dispatcher);
  if (!call.arguments().boolean("directed"))
    make_undirected(dispatcher, graph, made, keeps_repeats);

  const Array<double> weights = graph.all_weights(dispatcher);
  const Shape shape = Shape::sparse(DType::f64, graph.nodes(), graph.nodes(), weights.size());
  const Storage result = call.make(0, {shape, network.adjacency().facts()});
  const CsrView out = result.csr();
  dispatcher.copy(out.offsets, graph.offsets.data(), graph.offsets.size() * sizeof(int));
  dispatcher.copy(out.columns, graph.heads.data(), graph.heads.size() * sizeof(int));
  dispatcher.copy(out.values, weights.data(), weights.size() * sizeof(double));
  made.matrix = Value(result, network.adjacency().facts());
  call.set_facts(0, facts_with_repeats(dispatcher, made));
}

}  // namespace

Operation adjacency_matrix() {
  return {
      .name = "graph",
      .title = "Graph from edges",
      .summary = "Turns an edge list into a sparse matrix, with the ids in order as row labels.",
      .inputs = {graph_input()},
      .parameters = {directed_parameter(), weighted_parameter(),
                     choice("repeats", {"keep", "sum", "min", "max", "last"})
                         .help(
                             "What becomes of edges that join the same nodes. keep adds their "
                             "weights up in the matrix, yet lets a later sssp take the shortest.")},
      .layout = graph_layout,
      .tolerance = kExact,
      .cases = graph_cases({"", "directed=false", "weighted=false", "repeats=max,directed=false"}),
      .variants = cpu_and_gpu(build, "Radix sorts on all cores.", "cub",
                              "CUB sorts the ids to number the nodes, and then the edges."),
  };
}

}  // namespace warplight::ops
