#include <atomic>
#include <mutex>

#include "compute/ops/common/judging.hpp"
#include "compute/ops/graph/centrality/kernels.hpp"
#include "compute/ops/graph/checking/judges.hpp"
#include "compute/ops/graph/structure/network.hpp"

namespace warplight::ops {
namespace {

enum class Measure : std::uint8_t { degree, betweenness };

void write_degrees(const Dispatcher& dispatcher, const Graph& graph, bool may_be_directed,
                   double* out) {
  Array<int> arrivals;
  if (may_be_directed && !is_symmetric(dispatcher, graph)) {
    arrivals = dispatcher.zeros<int>(graph.nodes);
    each_edge(dispatcher, "count arrivals", graph, CountArrival{arrivals.data()});
  }
  dispatcher.each(moving("write degrees", 12.0 * graph.nodes), graph.nodes,
                  WriteDegree{graph, arrivals.data(), out});
}

/// Every node, or one at random from each of `samples` equal stretches of them.
std::vector<int> sources_of(const Request& request, int nodes) {
  const int samples = request.arguments().integer("samples");
  const int count = samples > 0 ? lesser(samples, nodes) : nodes;
  std::vector<int> sources;
  sources.reserve(count);
  for (int i = 0; i < count; ++i)
    sources.push_back(
        drawn_from_stretch(request.arguments().integer<std::uint64_t>("seed"), i, count, nodes));
  return sources;
}

/// One core's searches, one after another.
class SerialSearch {
 public:
  explicit SerialSearch(const Graph& graph) : graph_(graph), states_(graph.nodes) {}

  void add_from(int source) {
    order_.assign(1, source);
    states_[source].depth = 0;
    states_[source].paths = 1;
    for (std::size_t i = 0; i < order_.size(); ++i) {
      const State from = states_[order_[i]];
      for (const int head : heads_of(order_[i])) {
        State& to = states_[head];
        if (to.depth == Searches::kUnseen) order_.push_back(head);
        if (to.depth == Searches::kUnseen) to.depth = from.depth + 1;
        if (to.depth == from.depth + 1) to.paths += from.paths;
      }
    }
    for (std::size_t i = order_.size() - 1; i > 0; --i) {
      State& from = states_[order_[i]];
      double share = 0;
      for (const int head : heads_of(order_[i])) {
        if (states_[head].depth == from.depth + 1) share += states_[head].share;
      }
      from.total += share * from.paths;
      from.share = share + 1 / from.paths;
    }
    for (const int node : order_) states_[node] = {.total = states_[node].total};
  }

  double total(int node) const { return states_[node].total; }

 private:
  struct State {
    int depth = Searches::kUnseen;
    double paths = 0;
    double share = 0;  ///< One more than the dependency, for each path.
    double total = 0;
  };

  std::span<const int> heads_of(int node) const {
    return {graph_.heads + graph_.offsets[node], graph_.heads + graph_.offsets[node + 1]};
  }

  Graph graph_;
  std::vector<State> states_;
  std::vector<int> order_;
};

void search_on_cpu(Call& call, const Graph& graph, std::span<const int> sources, double scale,
                   double* out) {
  call.phase("search from each source");
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  const double each = 4.0 * graph.edges * static_cast<double>(sources.size()) / thread_count();
  for_each_band(thread_count(), each, [&](int /*first*/, int /*end*/) {
    SerialSearch search(graph);
    for (std::size_t i = next++; i < sources.size(); i = next++) {
      if (call.stop_token().stop_requested()) return;
      if (this_worker() == 0)
        call.progress(static_cast<double>(i) / static_cast<double>(sources.size()));
      search.add_from(sources[i]);
    }
    const std::scoped_lock lock(mutex);
    for (int node = 0; node < graph.nodes; ++node) out[node] += search.total(node) * scale;
  });
  call.progress(1);
}

void search_in_batches(const Dispatcher& dispatcher, const Graph& graph,
                       const std::vector<int>& sources, double scale, double* out) {
  // A small graph has too little work in one search to fill a GPU.
  constexpr int kItemsAtOnce = 1 << 22;
  const auto count = static_cast<int>(sources.size());
  const int batch = clamp_to(kItemsAtOnce / graph.nodes, 1, count);
  const int size = batch * graph.nodes;
  const Array<int> placed = dispatcher.upload(sources);
  const Array<int> depths = dispatcher.array<int>(size);
  const Array<double> numbers = dispatcher.array<double>(2 * size);
  const Array<int> items = dispatcher.array<int>(size);  // Every frontier, one after another.
  const Array<int> reached = dispatcher.array<int>(1);
  const Searches searches{graph.nodes, depths.data(), numbers.data(), numbers.data() + size};
  for (int first = 0; first < count; first += batch) {
    dispatcher.call().progress(1.0 * first / count);
    const int width = lesser(batch, count - first);
    dispatcher.fill(depths.data(), size * sizeof(int), std::byte{0xFF});
    dispatcher.fill(numbers.data(), numbers.size() * sizeof(double));
    dispatcher.fill(reached.data(), sizeof(int));
    dispatcher.each({"start searches"}, width,
                    StartSearch{searches, placed.data() + first, items.data()});
    std::vector<int> starts = {0, width};
    const auto frontier_at = [&](int depth) {
      return Frontier{items.data() + starts[depth], starts[depth + 1] - starts[depth],
                      items.data() + width, reached.data()};
    };
    int depth = 0;
    for (; frontier_at(depth).count > 0; ++depth) {
      advance(dispatcher, "count paths", graph, frontier_at(depth),
              CountPaths{searches, depth + 1});
      starts.push_back(width + dispatcher.read(reached.data()));
    }
    for (depth -= 2; depth > 0; --depth)
      advance(dispatcher, "pass back", graph, frontier_at(depth), PassBack{searches, depth});
    dispatcher.each(moving("add dependencies", 8.0 * size), graph.nodes,
                    AddDependency{searches, width, scale, out});
  }
}

void measure(Call& call) {
  const Dispatcher dispatcher(call);
  const Network network(dispatcher);
  const HeldGraph graph = network.chosen_edges();
  if (call.arguments().choice<Measure>("measure") == Measure::degree) {
    return write_degrees(dispatcher, graph.view(), call.arguments().boolean("directed"),
                         network.make_numbers("degree centrality"));
  }
  double* const out = network.make_numbers("betweenness");
  dispatcher.fill(out, graph.nodes() * sizeof(double));
  if (graph.nodes() < 3) return;
  const std::vector<int> sources = sources_of(call, graph.nodes());
  const double nodes = graph.nodes();
  const double scale = nodes / static_cast<double>(sources.size()) / ((nodes - 1) * (nodes - 2));
  if (dispatcher.is_gpu()) return search_in_batches(dispatcher, graph.view(), sources, scale, out);
  search_on_cpu(call, graph.view(), sources, scale, out);
}

double centrality_error(const Trial& trial) {
  if (trial.request.arguments().choice<Measure>("measure") == Measure::degree)
    return degree_error(trial);
  return betweenness_error(trial, sources_of(trial.request, trial.results[0].shape().rows));
}

}  // namespace

Operation node_centrality() {
  return {
      .name = "centrality",
      .title = "Centrality",
      .summary =
          "Gives each node's degree, over the number of other nodes, or its betweenness: the "
          "share of shortest paths between others that pass through it. Weights do not count.",
      .inputs = {graph_input()},
      .parameters =
          {choice("measure", {"degree", "betweenness"})
               .help("A degree counts edges in and out, unless every edge has its opposite."),
           integer("samples", 0)
               .only_with("measure", {"betweenness"})
               .range(0, 1e9)
               .slider(0, 1000)
               .help("Estimates betweenness from this many sources. 0 takes all, and is exact."),
           integer("seed", 1)
               .only_with("measure", {"betweenness"})
               .not_with("samples", {"0"})
               .range(0, 0x1p53)
               .slider(0, 100)
               .help("Chooses the samples."),
           directed_parameter()},
      .layout = graph_layout,
      .tolerance = {.twice = 1e-12},
      .error = judged_and_compared(centrality_error),
      .cases = graph_cases({"", "directed=false", "measure=betweenness",
                            "measure=betweenness,samples=9,directed=false"}),
      .variants =
          cpu_and_gpu(measure, "Brandes' method, with a source for each core.", "frontier",
                      "Brandes' method from many sources at once, with a thread for each edge "
                      "of their frontiers."),
  };
}

}  // namespace warplight::ops
