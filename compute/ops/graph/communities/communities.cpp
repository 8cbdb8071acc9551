#include "compute/ops/graph/checking/judges.hpp"
#include "compute/ops/graph/communities/kernels.hpp"
#include "compute/ops/graph/structure/network.hpp"

namespace warplight::ops {
namespace {

struct WeightedGraph {
  HeldGraph graph;
  Array<std::int64_t> weights;
};

WeightedGraph in_integers(const Dispatcher& dispatcher, const HeldGraph& graph) {
  // The largest power of two that cannot make the sum of all weights overflow.
  const int room = 60 - bits_below(graph.heads.size());
  const double scale =
      std::ldexp(1.0, lesser(room - std::ilogb(greater(graph.heaviest, 1e-300)), 1000));
  WeightedGraph scaled{graph, dispatcher.array<std::int64_t>(graph.heads.size())};
  each_edge(dispatcher, "scale weights", graph.view(),
            ScaleWeight{graph.view(), scale, scaled.weights.data()});
  return scaled;
}

Array<int> leaders_of(const Dispatcher& dispatcher, const Array<int>& group_of) {
  const Array<unsigned> best = dispatcher.zeros<unsigned>(group_of.size());
  const OfferLeader offers{group_of.data(), group_of.count(), best.data()};
  Array<int> leader_of = dispatcher.array<int>(group_of.size());
  dispatcher.each({"find leaders"}, group_of.count(), offers);
  dispatcher.each({"find leaders"}, group_of.count(), ReadLeader{offers, leader_of.data()});
  return leader_of;
}

/// Moves nodes to their neighbours' communities until that hardly helps. Says whether any moved.
bool move_nodes(const Dispatcher& dispatcher, const Partition& partition, std::uint64_t seed) {
  constexpr int kMostSweeps = 20;
  const Graph& graph = partition.graph;
  const Array<int> slots = dispatcher.blanks<int>(std::int64_t{2} * graph.edges);
  const auto slot_weights = dispatcher.zeros<std::int64_t>(slots.size());
  const auto at_home = dispatcher.zeros<std::int64_t>(graph.nodes);
  const auto best = dispatcher.zeros<std::uint64_t>(graph.nodes);
  const Array<int> is_settled = dispatcher.zeros<int>(graph.nodes);
  const Ballot ballot{slots.data(), slot_weights.data(), at_home.data(), best.data(),
                      is_settled.data()};
  // In a small graph, two nodes that move at once are more often neighbours.
  const int turns = graph.nodes < 4096 ? 12 : 4;
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    double moved = 0;
    for (int turn = 0; turn < turns; ++turn) {
      dispatcher.call().progress(-1);
      const Array<int> nodes = indices_where(dispatcher, {"take turns"}, graph.nodes,
                                             HasTurn{ballot, hashed(seed, sweep), turn, turns});
      if (nodes.size() == 0) continue;
      const Frontier frontier{nodes.data(), nodes.count()};
      advance(dispatcher, "cast votes", graph, frontier, CastVote{partition, ballot});
      advance(dispatcher, "count votes", graph, frontier, CountVotes{partition, ballot});
      moved +=
          dispatcher
              .fold({"move nodes"}, nodes.count(), MoveNode{partition, ballot, nodes.data()}, 40)
              .of[0];
      advance(dispatcher, "wake neighbours", graph, frontier, Unsettle{ballot});
    }
    if (moved <= 1e-3 * graph.nodes) return sweep > 0 || moved > 0;
  }
  return true;
}

/// The graph whose nodes are the communities, which are numbered below `count`.
WeightedGraph merged_graph(const Dispatcher& dispatcher, const WeightedGraph& from,
                           const int* communities, int count) {
  const EdgeKey key = edge_key_for(count);
  const auto keys = dispatcher.array<std::uint64_t>(from.weights.size());
  each_edge(dispatcher, "merge edges", from.graph.view(),
            KeyMergedEdge{communities, key, keys.data()});
  const Runs runs = runs_of(dispatcher, keys, 2 * key.bits);
  const auto totals = dispatcher.array<std::int64_t>(keys.size());
  dispatcher.each({"merge weights"}, keys.count(),
                  SortWeight{runs.order.data(), from.weights.data(), totals.data()});
  running_total(dispatcher, totals);
  WeightedGraph merged{graph_from(dispatcher, count, runs),
                       dispatcher.array<std::int64_t>(runs.count())};
  dispatcher.each({"merge weights"}, runs.count(),
                  SumRun{runs.list(), totals.data(), merged.weights.data()});
  return merged;
}

void find_communities(Call& call) {
  const Dispatcher dispatcher(call);
  const Network network(dispatcher);
  WeightedGraph level =
      in_integers(dispatcher, undirected(dispatcher, network.edges(Network::Weights::magnitudes)));
  const Array<int> community_of = numbers_below(dispatcher, network.nodes());
  double modularity = 0;
  for (int depth = 0;; ++depth) {
    const Graph graph = level.graph.view();
    const auto strengths = dispatcher.zeros<std::int64_t>(graph.nodes);
    const auto totals = dispatcher.array<std::int64_t>(graph.nodes);
    const Array<int> communities = numbers_below(dispatcher, graph.nodes);
    Partition partition{graph, level.weights.data(), strengths.data(), totals.data(),
                        communities.data()};
    each_edge(dispatcher, "add strengths", graph, AddStrength{partition});
    dispatcher.copy(totals.data(), strengths.data(), graph.nodes * sizeof(std::int64_t));
    const auto whole = static_cast<double>(running_total(dispatcher, totals));
    if (whole == 0) break;
    dispatcher.copy(totals.data(), strengths.data(), graph.nodes * sizeof(std::int64_t));
    partition.penalty = call.arguments().real("resolution") / whole;
    modularity =
        dispatcher.fold({"sum modularity"}, graph.nodes, SumModularity{partition}).of[0] / whole;
    call.plot("modularity", modularity);
    if (!move_nodes(dispatcher, partition,
                    hashed(call.arguments().integer<std::uint64_t>("seed"), depth)))
      break;

    const Array<int> leader_of = leaders_of(dispatcher, communities);
    const Array<int> leaders =
        indices_where(dispatcher, {"find groups"}, graph.nodes, LeadsItself{leader_of.data()});
    if (leaders.count() == graph.nodes) break;
    dispatcher.each(
        {"number groups"}, graph.nodes,
        NumberByLeader{leader_of.data(), leaders.data(), leaders.count(), communities.data()}, 40);
    dispatcher.each({"renumber"}, network.nodes(),
                    Renumber{communities.data(), community_of.data()});
    level = merged_graph(dispatcher, level, communities.data(), leaders.count());
  }
  call.figure("communities",
              network.make_groups("community", leaders_of(dispatcher, community_of)));
  call.figure("modularity", modularity);
}

}  // namespace

Operation louvain_communities() {
  return {
      .name = "communities",
      .title = "Communities",
      .summary =
          "Finds groups of closely linked nodes by Louvain's method, whichever way the edges "
          "point, and numbers them from 0.",
      .inputs = {graph_input()},
      .parameters = {real("resolution", 1)
                         .range(1e-3, 1e3)
                         .slider(0.1, 10)
                         .logarithmic()
                         .help("A higher one gives more and smaller communities."),
                     integer("seed", 1).range(0, 0x1p53).slider(0, 100).help(
                         "Chooses the order in which nodes move."),
                     weighted_parameter()},
      .layout = graph_layout,
      // The variants agree exactly. The judge moves nodes in another order, which changes the
      // modularity by a few hundredths.
      .tolerance = {.single = 0.05},
      .error =
          [](const Trial& trial) {
            return node_error(trial) > 0 ? HUGE_VAL : community_error(trial);
          },
      .cases = graph_cases({"", "resolution=2.5,seed=4,weighted=false"}),
      .variants =
          cpu_and_gpu(find_communities, "Nodes take turns to move, on all cores.", "hash",
                      "A thread for each edge votes in its node's hash table, and CUB merges "
                      "the communities into the next level's nodes."),
  };
}

}  // namespace warplight::ops
