#include "compute/ops/graph/checking/judges.hpp"
#include "compute/ops/graph/paths/kernels.hpp"
#include "compute/ops/graph/structure/network.hpp"

namespace warplight::ops {
namespace {

/// Advances from the source with `visit_in(round)`, until a round reaches nothing new.
template <class VisitIn>
void spread(const Dispatcher& dispatcher, const char* name, const Graph& graph, int source,
            const VisitIn& visit_in) {
  Array<int> items = dispatcher.array<int>(graph.nodes);
  Array<int> next = dispatcher.array<int>(graph.nodes);
  const Array<int> next_count = dispatcher.array<int>(1);
  dispatcher.write(items.data(), {source});
  for (int round = 1, count = 1; count > 0; ++round) {
    dispatcher.call().progress(-1);
    dispatcher.call().plot("frontier", count);
    dispatcher.fill(next_count.data(), sizeof(int));
    advance(dispatcher, name, graph, {items.data(), count, next.data(), next_count.data()},
            visit_in(round));
    count = dispatcher.read(next_count.data());
    std::swap(items, next);
  }
}

void write_distances(const Dispatcher& dispatcher, int nodes, const WriteDistance& job) {
  const auto [reached, furthest] =
      dispatcher.fold(moving("write distances", 12.0 * nodes), nodes, job);
  dispatcher.call().figure("nodes reached", reached);
  dispatcher.call().figure("furthest", furthest);
}

void search(Call& call) {
  const Dispatcher dispatcher(call);
  const Network network(dispatcher);
  const int source = network.node_named("source");
  const HeldGraph graph = network.chosen_edges();
  const Array<int> hops = dispatcher.blanks<int>(graph.nodes());
  dispatcher.write(hops.data() + source, {0});
  spread(dispatcher, "reach", graph.view(), source, [&](int round) {
    return Reach{hops.data(), round};
  });
  write_distances(dispatcher, graph.nodes(), {hops.data(), nullptr, network.make_numbers("hops")});
}

void measure_paths(Call& call) {
  const Dispatcher dispatcher(call);
  const Network network(dispatcher);
  const int source = network.node_named("source");
  const HeldGraph graph = network.chosen_edges(Network::Weights::lengths);
  const auto nearness = dispatcher.zeros<std::uint64_t>(graph.nodes());
  const auto listed_in = dispatcher.zeros<unsigned>(graph.nodes());
  dispatcher.write(nearness.data() + source, {nearness_of(0)});
  spread(dispatcher, "relax", graph.view(), source, [&](unsigned round) {
    return Relax{graph.view(), nearness.data(), listed_in.data(), round};
  });
  write_distances(dispatcher, graph.nodes(),
                  {nullptr, nearness.data(), network.make_numbers("distance")});
}

Parameter source_parameter() {
  return text("source").help("The id of the node to start from. If none is given, the first.");
}

}  // namespace

Operation breadth_first_search() {
  return {
      .name = "bfs",
      .title = "Breadth-first search",
      .summary = "Gives the fewest edges that lead from a source to each node, or infinity.",
      .inputs = {graph_input()},
      .parameters = {source_parameter(), directed_parameter()},
      .layout = graph_layout,
      .tolerance = kExact,
      .error = hops_error,
      .cases = graph_cases({"", "directed=false"}),
      .variants = cpu_and_gpu(search, "All cores share each frontier's nodes.", "frontier",
                              "Threads share each frontier's edges evenly, whatever the degrees."),
  };
}

Operation shortest_paths() {
  return {
      .name = "sssp",
      .title = "Shortest paths",
      .summary = "Gives the length of the shortest path from a source to each node, or infinity.",
      .inputs = {graph_input()},
      .parameters = {source_parameter(), directed_parameter(), weighted_parameter()},
      .layout = graph_layout,
      .tolerance = kExact,
      .error = distance_error,
      .cases = graph_cases({"", "directed=false", "weighted=false"}),
      .variants = cpu_and_gpu(
          measure_paths, "Bellman-Ford from the nodes that came nearer, on all cores.", "frontier",
          "Bellman-Ford from the nodes that came nearer, with a thread for each "
          "of their edges."),
  };
}

}  // namespace warplight::ops
