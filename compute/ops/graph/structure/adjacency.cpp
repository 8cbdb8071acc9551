#include "compute/ops/graph/structure/network.hpp"

namespace warplight::ops {
namespace {

void build(Call& call) {
  const Place place(call);
  const Network network(place);
  const HeldGraph graph = network.chosen_edges(Network::Weights::magnitudes);
  const Array<double> weights = graph.all_weights(place);
  const CsrView out =
      call.make(0, {Shape::sparse(DType::f64, graph.nodes(), graph.nodes(), weights.size()),
                    network.adjacency().facts()})
          .csr();
  place.copy(out.offsets, graph.offsets.data(), graph.offsets.size() * sizeof(int));
  place.copy(out.columns, graph.heads.data(), graph.heads.size() * sizeof(int));
  place.copy(out.values, weights.data(), weights.size() * sizeof(double));
}

}  // namespace

Operation adjacency_matrix() {
  return {
      .name = "graph",
      .title = "Graph from edges",
      .summary =
          "Turns an edge list into a sparse matrix, with the ids in order as row labels. A "
          "repeated edge counts once, with its last weight.",
      .inputs = {graph_input()},
      .parameters = {directed_parameter(), weighted_parameter()},
      .layout = graph_layout,
      .tolerance = kExact,
      .cases =
          [] {
            return graph_cases({"", "directed=false", "weighted=false"});
          },
      .variants = cpu_and_gpu(build, "Radix sorts on all cores.", "cub",
                              "CUB sorts the ids to number the nodes, and then the edges."),
  };
}

}  // namespace warplight::ops
