#include "compute/ops/graph/layout/kernels.hpp"
#include "compute/ops/graph/structure/network.hpp"

namespace warplight::ops {
namespace {

void place_at_start(const Dispatcher& dispatcher, const Array<NodePlace>& positions) {
  Call& call = dispatcher.call();
  if (call.input_count() == 1) {
    return dispatcher.each(
        {"scatter nodes"}, positions.count(),
        ScatterNodes{call.arguments().integer<std::uint64_t>("seed"), positions.data()});
  }
  const Shape wanted = Shape::matrix(DType::f32, positions.size(), 2);
  if (call.shape(1).with_dtype(DType::f32) != wanted) {
    throw Error("with= must give an x and a y for each node, as {}, but it is {}",
                size_text(wanted), size_text(call.shape(1)));
  }
  dispatcher_of(call).convert(call.in(1), wanted.view_of(positions.memory()->data));
}

void arrange(Call& call) {
  constexpr int kMostForAllPairs = 1024;
  const Dispatcher dispatcher(call);
  const Network network(dispatcher);
  const HeldGraph held = undirected(dispatcher, network.edges());
  const Graph graph = held.view();
  Array<NodePlace> from = dispatcher.array<NodePlace>(graph.nodes);
  Array<NodePlace> to = dispatcher.array<NodePlace>(graph.nodes);
  place_at_start(dispatcher, from);

  const int finest =
      graph.nodes <= kMostForAllPairs ? 0 : lesser(bits_below(graph.nodes) / 2 + 2, 10);
  const auto loads = dispatcher.array<Pyramid::Load>(Pyramid::first_of(finest + 1));
  const auto bodies = dispatcher.array<Pyramid::Body>(loads.size());
  const Pyramid pyramid{finest, loads.data(), bodies.data()};
  const float closest = finest > 0 ? Pyramid::kReach / static_cast<float>(1 << finest) : 0.01F;
  const float repulsion = 1 / (static_cast<float>(graph.edges) + static_cast<float>(graph.nodes));

  const int steps = call.arguments().integer("steps");
  for (int step = 0; step < steps; ++step) {
    call.progress(1.0 * step / steps);
    if (dispatcher.is_gpu() && step % 64 == 63) dispatcher.queue().checkpoint();
    if (finest > 0) {
      dispatcher.fill(loads.data() + Pyramid::first_of(finest), sizeof(Pyramid::Load)
                                                                    << 2 * finest);
      dispatcher.each(moving("load squares", 36.0 * graph.nodes), graph.nodes,
                      LoadNode{graph, from.data(), pyramid}, 40);
    }
    for (int level = finest; level >= 2; --level)
      dispatcher.cells({"weigh squares"}, 1 << level, 1 << level, WeighSquare{pyramid, level}, 20);
    const double cooling = std::pow(0.985, 1.0 * call.arguments().integer("start") + step);
    dispatcher.each({"move by forces"}, graph.nodes,
                    MoveByForces{graph, from.data(), pyramid, repulsion, closest * closest,
                                 static_cast<float>(0.3 * cooling), to.data()},
                    2000);
    std::swap(from, to);
  }
  const Storage result = network.make(DType::f32, 2, {.form = PlotHint::Form::positions});
  dispatcher.copy(result.view().data, from.data(), graph.nodes * sizeof(NodePlace));
}

}  // namespace

Operation force_layout() {
  return {
      .name = "layout",
      .title = "Force-directed layout",
      .summary =
          "Gives each node an x and a y, so that linked nodes lie close together. It goes on "
          "from the positions in with=, if there are any.",
      .inputs = {graph_input(), optional(matrix_input())},
      .parameters =
          {integer("steps", 300)
               .range(0, 1e5)
               .slider(0, 400)
               .help("How often the nodes move. Their moves shrink, and are tiny after 300."),
           integer("start", 0)
               .range(0, 1e5)
               .slider(0, 400)
               .help("How many steps the positions in with= have had."),
           integer("seed", 1).range(0, 0x1p53).slider(0, 100).help("Scatters the nodes at first.")},
      .layout = graph_layout,
      .tolerance = kExact,
      .error = node_error,
      .cases = graph_cases({"steps=12", "steps=2,start=50,seed=3"}),
      .variants = cpu_and_gpu(
          arrange, "All cores move nodes, with far ones lumped in a pyramid of grids.", "pyramid",
          "A thread moves each node, with far ones lumped in a pyramid of grids."),
  };
}

}  // namespace warplight::ops
