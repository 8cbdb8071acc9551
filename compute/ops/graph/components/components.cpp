#include "compute/ops/graph/checking/judges.hpp"
#include "compute/ops/graph/components/kernels.hpp"
#include "compute/ops/graph/structure/network.hpp"

namespace warplight::ops {
namespace {

void connect(Call& call) {
  const Dispatcher dispatcher(call);
  const Network network(dispatcher);
  const Array<int> parents = numbers_below(dispatcher, network.nodes());
  const Array<int> roots = dispatcher.array<int>(network.nodes());
  each_edge(dispatcher, "join ends", network.edges().view(), JoinEnds{{parents.data()}});
  dispatcher.each(moving("find roots", 2 * roots.bytes()), roots.count(),
                  FindRoot{{parents.data()}, roots.data()});
  call.figure("components", network.make_groups("component", roots));
}

}  // namespace

Operation connected_components() {
  return {
      .name = "components",
      .title = "Connected components",
      .summary = "Numbers the parts of a graph from 0, whichever way its edges point.",
      .inputs = {graph_input()},
      .layout = graph_layout,
      .tolerance = kExact,
      .error = component_error,
      .cases = graph_cases({""}),
      .variants = cpu_and_gpu(connect, "Union-find without locks, on all cores.", "union",
                              "A thread for each edge joins two sets with a compare-and-swap."),
  };
}

}  // namespace warplight::ops
