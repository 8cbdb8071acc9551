#include "compute/ops/graph/structure/network.hpp"

#include "compute/core/text/unicode.hpp"
#include "compute/ops/table/contents.hpp"

namespace warplight::ops {
namespace {

Adjacency sparse_graph(const Dispatcher& dispatcher) {
  Call& call = dispatcher.call();
  Facts facts{.role = Role::measurement, .rows = {.labels = call.facts().rows.labels}};
  if (!facts.rows.labels) {
    call.untimed([&] {
      auto labels = std::make_shared<std::vector<std::string>>(call.shape().rows);
      for (int node = 0; node < call.shape().rows; ++node) (*labels)[node] = std::to_string(node);
      facts.rows.labels = std::move(labels);
    });
  }
  const std::span<const Memory> arrays = call.input_data().arrays();
  Adjacency adjacency{Value({call.shape(), {arrays.begin(), arrays.end()}}, facts)};
  recall_repeats(dispatcher, adjacency);
  if (adjacency.counts.size() == 0) return adjacency;
  facts.plot_hint = call.facts().plot_hint;
  adjacency.matrix = adjacency.matrix.with_facts(std::move(facts));
  return adjacency;
}

Adjacency adjacency_of(const Dispatcher& dispatcher) {
  if (dispatcher.call().shape().kind == Kind::sparse) return sparse_graph(dispatcher);
  Adjacency adjacency = read_dense_graph(dispatcher, Merge::sum);
  adjacency.matrix = adjacency.matrix.with_facts(facts_with_repeats(dispatcher, adjacency));
  return adjacency;
}

Adjacency merged_adjacency(const Dispatcher& dispatcher, Merge merge) {
  const bool is_sparse = dispatcher.call().shape().kind == Kind::sparse;
  const Adjacency read = is_sparse ? sparse_graph(dispatcher) : read_dense_graph(dispatcher, merge);
  Adjacency merged{.matrix = read.matrix, .weight_fault = read.weight_fault};
  if (merge == Merge::sum) merged.counts = read.counts;
  return merged;
}

}  // namespace

Parameter directed_parameter() {
  return boolean("directed", true).help("If off, each edge also leads back.");
}

Parameter weighted_parameter() {
  return boolean("weighted", true)
      .help(
          "Uses a matrix's values, or an edge list's column of weights. If off, each edge counts "
          "1.");
}

Network::Network(const Dispatcher& dispatcher)
    : dispatcher_(dispatcher),
      adjacency_(dispatcher.call().prepared({}, [&] { return adjacency_of(dispatcher); })) {}

Network::Network(const Dispatcher& dispatcher, Merge merge)
    : dispatcher_(dispatcher),
      adjacency_(dispatcher.call().prepared({"repeats"},
                                            [&] { return merged_adjacency(dispatcher, merge); })),
      merge_(merge) {}

int Network::node_named(std::string_view parameter) const {
  const std::string& id = dispatcher_.call().arguments().text(parameter);
  if (id.empty()) return 0;
  auto found = std::ranges::find(ids(), id);
  if (found == ids().end()) found = std::ranges::find(ids(), key_form(id), key_form);
  if (found == ids().end()) found = std::ranges::find(ids(), plain_id(id, DayOrder::unknown));
  if (found == ids().end()) {
    throw UsageError("there is no node \"{}\"; the ids go from {} to {}", id, ids().front(),
                     ids().back());
  }
  return static_cast<int>(found - ids().begin());
}

HeldGraph Network::edges(Weights weights) const {
  Call& call = dispatcher_.call();
  const ConstStorage data = adjacency().fetch(
      dispatcher_.is_gpu() ? dispatcher_.device()->location() : Location::host, nullptr);
  const ConstCsrView matrix = data.csr();
  HeldGraph graph{{data.arrays()[0], matrix.rows + 1}, {data.arrays()[1], matrix.entries}};
  if (weights == Weights::none) return graph;
  const bool is_length = weights == Weights::lengths;
  graph.merge = is_length ? Merge::min : merge_;
  const bool is_weighted = call.arguments().boolean("weighted");
  if (is_weighted && !adjacency_->weight_fault.empty()) throw Error("{}", adjacency_->weight_fault);
  const Array<double> own = is_length == is_weighted
                                ? (is_length ? adjacency_->shortest : adjacency_->counts)
                                : Array<double>();
  if (!is_weighted && own.size() == 0) return graph;
  const Memory& values = own.size() > 0 ? own.memory() : data.arrays()[2];

  const auto [least, most] =
      dispatcher_.fold(moving("scan weights", 1.0 * size_of(matrix.dtype) * matrix.entries),
                       matrix.entries, ScanWeights{values->data, matrix.dtype});
  if (std::isinf(most))
    throw Error("an edge's weight is missing or infinite; mend it, or give weighted=false");
  if (least < 0 && is_length)
    throw Error("an edge has the negative length {}; add an abs step, or give weighted=false",
                least);
  if (least < 0) call.note("some weights are negative, so their magnitudes were used");
  graph.heaviest = most;
  if (least >= 0 && matrix.dtype == DType::f64) {
    graph.weights = {values, matrix.entries};
    return graph;
  }
  graph.weights = dispatcher_.array<double>(matrix.entries);
  dispatcher_.each(moving("read weights", 2 * graph.weights.bytes()), matrix.entries,
                   ReadMagnitude{values->data, matrix.dtype, graph.weights.data()});
  return graph;
}

HeldGraph Network::chosen_edges(Weights weights) const {
  return dispatcher_.call().arguments().boolean("directed")
             ? edges(weights)
             : undirected(dispatcher_, edges(weights));
}

Storage Network::make(DType dtype, int columns, PlotHint hint) const {
  Layout layout{Shape::matrix(dtype, nodes(), columns), adjacency().facts()};
  hint.graph = adjacency();
  layout.facts.plot_hint = std::make_shared<const PlotHint>(std::move(hint));
  return dispatcher_.call().make(0, layout);
}

double* Network::make_numbers(std::string quantity) const {
  return make(DType::f64, 1, {.form = PlotHint::Form::nodes, .quantity = std::move(quantity)})
      .view()
      .row<double>(0);
}

int Network::make_groups(std::string quantity, const Array<int>& leader_of) const {
  const Array<int> leaders = indices_where(dispatcher_, moving("find groups", 5.0 * nodes()),
                                           nodes(), LeadsItself{leader_of.data()});
  const Storage result =
      make(DType::i32, 1,
           {.form = PlotHint::Form::nodes, .shows_classes = true, .quantity = std::move(quantity)});
  dispatcher_.each(
      moving("number groups", 8.0 * nodes()), nodes(),
      NumberByLeader{leader_of.data(), leaders.data(), leaders.count(), result.view().row<int>(0)});
  return leaders.count();
}

std::vector<Layout> graph_layout(const Request& request) {
  const Shape& shape = request.shape();
  if (shape.kind == Kind::sparse && shape.rows != shape.cols)
    throw Error("a graph's matrix is square, but this is {}", size_text(shape));
  return {};
}

double node_error(const Trial& trial) {
  const Value& result = trial.results.front();
  const Value& expected = trial.expected.front();
  if (result.shape() != expected.shape() ||
      *result.facts().rows.labels != *expected.facts().rows.labels)
    return HUGE_VAL;
  const ConstView got = result.host().view();
  const ConstView wanted = expected.host().view();
  double largest = 0;
  double error = 0;
  for (int node = 0; node < got.height; ++node) {
    for (int x = 0; x < got.width; ++x) {
      if (std::isnan(got.at(x, node))) return HUGE_VAL;
      if (std::isfinite(wanted.at(x, node)))
        largest = greater(largest, std::abs(wanted.at(x, node)));
      if (got.at(x, node) != wanted.at(x, node))
        error = greater(error, std::abs(got.at(x, node) - wanted.at(x, node)));
    }
  }
  return largest > 0 ? error / largest : error;
}

}  // namespace warplight::ops
