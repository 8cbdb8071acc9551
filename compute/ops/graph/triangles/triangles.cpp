#include "compute/ops/graph/checking/judges.hpp"
#include "compute/ops/graph/structure/network.hpp"
#include "compute/ops/graph/triangles/kernels.hpp"

namespace warplight::ops {
namespace {

HeldGraph uphill_of(const Dispatcher& dispatcher, const Graph& graph) {
  const Array<bool> is_uphill = dispatcher.array<bool>(graph.edges);
  each_edge(dispatcher, "orient edges", graph, MarkUphill{graph, is_uphill.data()});
  const Array<int> kept = flagged_indices(dispatcher, is_uphill);
  HeldGraph uphill{dispatcher.array<int>(graph.nodes + 1), dispatcher.array<int>(kept.size())};
  dispatcher.each(
      moving("keep edges", 3 * kept.bytes()), greater(kept.count(), graph.nodes + 1),
      KeepEdges{graph, kept.data(), kept.count(), uphill.offsets.data(), uphill.heads.data()});
  return uphill;
}

void count(Call& call) {
  const Dispatcher dispatcher(call);
  const Network network(dispatcher);
  const HeldGraph uphill = uphill_of(dispatcher, undirected(dispatcher, network.edges()).view());
  const Array<int> credits = dispatcher.zeros<int>(uphill.heads.size());
  const auto halves = dispatcher.zeros<std::uint64_t>(network.nodes());
  each_edge(dispatcher, "close triangles", uphill.view(),
            CloseTriangles{uphill.view(), credits.data()});
  each_edge(dispatcher, "pay credits", uphill.view(), PayCredits{credits.data(), halves.data()});
  const Sums<1> corners =
      dispatcher.fold(moving("write counts", 2 * halves.bytes()), network.nodes(),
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
      .cases = graph_cases({""}),
      .variants =
          cpu_and_gpu(count, "All cores merge the neighbours of each edge's two ends.", "merge",
                      "Edges point to the higher degree, and a thread for each merges the "
                      "neighbours of its ends."),
  };
}

}  // namespace warplight::ops
