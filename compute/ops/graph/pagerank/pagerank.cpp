#include "compute/ops/common/convergence.hpp"
#include "compute/ops/common/judging.hpp"
#include "compute/ops/graph/checking/judges.hpp"
#include "compute/ops/graph/pagerank/kernels.hpp"
#include "compute/ops/graph/structure/network.hpp"
#include "compute/ops/sparse/matmul/kernels.hpp"

namespace warplight::ops {
namespace {

/// Sets each node's `out` to the weighted sum of `in` over the heads of its edges.
void gather(const Dispatcher& dispatcher, const HeldGraph& graph, const Array<double>& in,
            const Array<double>& out) {
  const Shape column = Shape::matrix(DType::f64, graph.nodes(), 1);
  const MixedProduct product{
      {graph.offsets.data(), graph.heads.data(), graph.weights.memory()->data, DType::f64,
       graph.nodes(), graph.nodes(), graph.heads.count()},
      column.view_of(in.memory()->data),
      column.view_of(out.memory()->data)};
  if (launched<launch_spmv_balanced>(dispatcher.call(), product)) return;
  dispatcher.call().phase("sparse product");
  sparse_times_dense_with_eigen(product);
}

void rank(Call& call) {
  const Dispatcher dispatcher(call);
  const Network network(dispatcher);
  const int nodes = network.nodes();
  HeldGraph out = network.chosen_edges(Network::Weights::magnitudes);
  out.weights = out.all_weights(dispatcher);
  // Each node pulls rank along the edges that arrive at it, so nobody writes to another's sum.
  HeldGraph in = call.arguments().boolean("directed") ? reversed(dispatcher, out) : out;
  in.weights = in.all_weights(dispatcher);

  const Array<double> offered = dispatcher.array<double>(nodes);
  const Array<double> strengths = dispatcher.array<double>(nodes);
  const Array<double> received = dispatcher.zeros<double>(nodes);
  dispatcher.each({"read weights"}, nodes, ReadMagnitude{nullptr, DType::f64, offered.data()});
  gather(dispatcher, out, offered, strengths);
  double* const ranks = network.make_numbers("PageRank");
  dispatcher.fill(ranks, nodes * sizeof(double));

  const double damping = call.arguments().real("damping");
  const double tolerance = call.arguments().real("tol");
  const int most = call.arguments().integer("max_iterations");
  double spread = 1;  // The rank that goes to all nodes alike.
  for (int iteration = 0;; ++iteration) {
    const auto [change, stranded] = dispatcher
                                        .fold(moving("update ranks", 40.0 * nodes), nodes,
                                              UpdateRank{received.data(), strengths.data(), damping,
                                                         spread / nodes, ranks, offered.data()})
                                        .of;
    if (iteration > 0) call.plot("change", change);
    if (iteration > 0 && (change <= tolerance || iteration == most)) {
      call.figure("iterations", iteration);
      if (change > tolerance) {
        report_unconverged(
            call, fmt::format("the ranks still move by {:.2g} after {} iterations", change, most),
            "more max_iterations or less damping");
      }
      return;
    }
    call.progress(iteration > 0 ? clamp_to(std::log(change) / std::log(tolerance), 0.0, 1.0) : 0);
    spread = 1 - damping + damping * stranded;
    gather(dispatcher, in, offered, received);
  }
}

}  // namespace

Operation page_rank() {
  return {
      .name = "pagerank",
      .title = "PageRank",
      .summary =
          "Gives the share of its time that a random walk spends at each node. They sum to 1.",
      .inputs = {graph_input()},
      .parameters = {real("damping", 0.85)
                         .range(0, 1)
                         .slider(0, 0.99)
                         .help("The chance of following an edge, and not jumping to any node."),
                     real("tol", 1e-10)
                         .range(1e-15, 0.1)
                         .logarithmic()
                         .help("It stops once the ranks together move less than this."),
                     integer("max_iterations", 1000)
                         .range(1, 1e5)
                         .logarithmic()
                         .help("It gives up after this many."),
                     directed_parameter(), weighted_parameter(), partial_parameter()},
      .layout = graph_layout,
      .tolerance = {.twice = 1e-8},
      .error = judged_and_compared(rank_error),
      .cases = graph_cases({"", "damping=0.5,directed=false,weighted=false"}),
      .variants = cpu_and_gpu(
          rank, "Power iteration, with Eigen's sparse product on all cores.", "balanced",
          "Power iteration, with a sparse product that gives each block equal work."),
  };
}

}  // namespace warplight::ops
