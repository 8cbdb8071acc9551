#include "compute/ops/graph/checking/judges.hpp"
#include "compute/ops/graph/paths/kernels.hpp"
#include "compute/ops/graph/structure/network.hpp"

namespace warplight::ops {
namespace {

/// Advances from the source with `visit_in(round)`, until a round reaches nothing new.
template <class VisitIn>
void spread(const Place& place, const char* name, const Graph& graph, int source,
            const VisitIn& visit_in) {
  Array<int> items = place.array<int>(graph.nodes);
  Array<int> next = place.array<int>(graph.nodes);
  const Array<int> next_count = place.array<int>(1);
  place.write(items.data(), {source});
  for (int round = 1, count = 1; count > 0; ++round) {
    place.call().progress(-1);
    place.call().plot("frontier", count);
    place.fill(next_count.data(), sizeof(int));
    advance(place, name, graph, {items.data(), count, next.data(), next_count.data()},
            visit_in(round));
    count = place.read(next_count.data());
    std::swap(items, next);
  }
}

void write_distances(const Place& place, int nodes, const WriteDistance& job) {
  const auto [reached, furthest] = place.fold(moving("write distances", 12.0 * nodes), nodes, job);
  place.call().figure("nodes reached", reached);
  place.call().figure("furthest", furthest);
}

void search(Call& call) {
  const Place place(call);
  const Network network(place);
  const int source = network.node_named("source");
  const HeldGraph graph = network.chosen_edges();
  const Array<int> hops = place.blanks<int>(graph.nodes());
  place.write(hops.data() + source, {0});
  spread(place, "reach", graph.view(), source, [&](int round) {
    return Reach{hops.data(), round};
  });
  write_distances(place, graph.nodes(), {hops.data(), nullptr, network.make_numbers("hops")});
}

void measure_paths(Call& call) {
  const Place place(call);
  const Network network(place);
  const int source = network.node_named("source");
  const HeldGraph graph = network.chosen_edges(Network::Weights::lengths);
  const auto nearness = place.zeros<std::uint64_t>(graph.nodes());
  const auto listed_in = place.zeros<unsigned>(graph.nodes());
  place.write(nearness.data() + source, {nearness_of(0)});
  spread(place, "relax", graph.view(), source, [&](unsigned round) {
    return Relax{graph.view(), nearness.data(), listed_in.data(), round};
  });
  write_distances(place, graph.nodes(),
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
      .cases =
          [] {
            return graph_cases({"", "directed=false"});
          },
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
      .cases =
          [] {
            return graph_cases({"", "directed=false", "weighted=false"});
          },
      .variants = cpu_and_gpu(
          measure_paths, "Bellman-Ford from the nodes that came nearer, on all cores.", "frontier",
          "Bellman-Ford from the nodes that came nearer, with a thread for each "
          "of their edges."),
  };
}

}  // namespace warplight::ops
