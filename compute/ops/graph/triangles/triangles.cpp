#include "compute/ops/graph/checking/judges.hpp"
#include "compute/ops/graph/structure/network.hpp"
#include "compute/ops/graph/triangles/kernels.hpp"

namespace warplight::ops {
namespace {

HeldGraph uphill_of(const Place& place, const Graph& graph) {
  const Array<bool> is_uphill = place.array<bool>(graph.edges);
  each_edge(place, "orient edges", graph, MarkUphill{graph, is_uphill.data()});
  const Array<int> kept = flagged_indices(place, is_uphill);
  HeldGraph uphill{place.array<int>(graph.nodes + 1), place.array<int>(kept.size())};
  place.each(
      moving("keep edges", 3 * kept.bytes()), greater(kept.count(), graph.nodes + 1),
      KeepEdges{graph, kept.data(), kept.count(), uphill.offsets.data(), uphill.heads.data()});
  return uphill;
}

void count(Call& call) {
  const Place place(call);
  const Network network(place);
  const HeldGraph uphill = uphill_of(place, undirected(place, network.edges()).view());
  const Array<int> credits = place.zeros<int>(uphill.heads.size());
  const auto halves = place.zeros<std::uint64_t>(network.nodes());
  each_edge(place, "close triangles", uphill.view(), CloseTriangles{uphill.view(), credits.data()});
  each_edge(place, "pay credits", uphill.view(), PayCredits{credits.data(), halves.data()});
  const Sums<1> corners =
      place.fold(moving("write counts", 2 * halves.bytes()), network.nodes(),
                 WriteTriangles{halves.data(), network.make_numbers("triangles")});
  call.figure("triangles", corners.of[0] / 3);
}

}  // namespace

Operation count_triangles() {
  return {
      .name = "triangles",
      .title = "Triangles",
      .summary =
          "Counts the triangles that each node is a corner of, whichever way the edges point.",
      .inputs = {graph_input()},
      .layout = graph_layout,
      .tolerance = kExact,
      .error = triangle_error,
      .cases = [] { return graph_cases({""}); },
      .variants =
          cpu_and_gpu(count, "All cores merge the neighbours of each edge's two ends.", "merge",
                      "Edges point to the higher degree, and a thread for each merges the "
                      "neighbours of its ends."),
  };
}

}  // namespace warplight::ops
