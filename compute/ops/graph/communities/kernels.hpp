#pragma once

// Louvain's method. Weights are integers, so that sums do not depend on the order of the atomics
// and a seed always gives the same communities.

#include "compute/ops/graph/structure/kernels.hpp"

namespace warplight::ops {

struct ScaleWeight {
  Graph graph;
  double scale;
  std::int64_t* weights;

  WARPLIGHT_PORTABLE void operator()(Edge edge) const {
    // A loop has both its ends at one node.
    weights[edge.number] = static_cast<std::int64_t>(graph.weight(edge.number) * scale) *
                           (edge.tail == edge.head ? 2 : 1);
  }
};

/// One level of the method: a graph, and the community that each node is in so far.
struct Partition {
  Graph graph;
  const std::int64_t* weights;
  std::int64_t* strengths;  ///< The weight of each node's edges together.
  std::int64_t* totals;     ///< The same for each community.
  int* communities;
  double penalty;  ///< The resolution, over the weight of all edges.
};

struct AddStrength {
  Partition partition;

  WARPLIGHT_PORTABLE void operator()(Edge edge) const {
    add_to_own(partition.strengths + edge.tail, partition.weights[edge.number]);
  }
};

/// What the nodes whose turn it is find out about their neighbours' communities.
struct Ballot {
  static constexpr int kEmpty = -1;

  /// Each node has a hash table of communities, in two slots for each of its edges.
  int* slots;
  std::int64_t* slot_weights;
  std::int64_t* at_home;  ///< The weight of a node's edges into its own community.
  /// The gain of the best move as a float's bits, above its community. 0 if there is none.
  std::uint64_t* best;
  int* is_settled;  ///< Since its last turn, no neighbour has moved.
};

/// Neighbours that moved at the same time could swap places for ever, so only some move at once.
struct HasTurn {
  Ballot ballot;
  std::uint64_t seed;
  int turn;
  int turns;

  WARPLIGHT_PORTABLE bool operator()(int node) const {
    return ballot.is_settled[node] == 0 && hashed_below(seed, node, turns) == turn;
  }
};

struct CastVote {
  Partition partition;
  Ballot ballot;

  WARPLIGHT_PORTABLE int operator()(Edge edge) const {
    const int community = partition.communities[edge.head];
    const std::int64_t weight = partition.weights[edge.number];
    if (community == partition.communities[edge.tail]) {
      if (edge.head != edge.tail) add_to_own(ballot.at_home + edge.tail, weight);
      return kNobody;
    }
    const std::int64_t first = std::int64_t{2} * partition.graph.offsets[edge.tail];
    const int size = 2 * partition.graph.degree(edge.tail);
    for (int slot = hashed_below(0, community, size);; slot = slot + 1 < size ? slot + 1 : 0) {
      const int held = swap_own_if_equal(ballot.slots + first + slot, Ballot::kEmpty, community);
      if (held != Ballot::kEmpty && held != community) continue;
      add_to_own(ballot.slot_weights + first + slot, weight);
      return kNobody;
    }
  }
};

/// Weighs the communities in an edge's two slots, and empties those for the next turn.
struct CountVotes {
  Partition partition;
  Ballot ballot;

  WARPLIGHT_PORTABLE int operator()(Edge edge) const {
    const int node = edge.tail;
    for (std::int64_t slot = std::int64_t{2} * edge.number;
         slot <= std::int64_t{2} * edge.number + 1; ++slot) {
      const int community = ballot.slots[slot];
      if (community == Ballot::kEmpty) continue;
      const std::int64_t strength = partition.strengths[node];
      const std::int64_t crowding =
          partition.totals[community] - (partition.totals[partition.communities[node]] - strength);
      // Spelling out the fused operation gives the same rounding on the CPU and the GPU.
      const auto gain = static_cast<float>(std::fma(
          -partition.penalty * static_cast<double>(strength), static_cast<double>(crowding),
          static_cast<double>(ballot.slot_weights[slot] - ballot.at_home[node])));
      if (gain > 0)
        raise_own(ballot.best + node,
                  std::uint64_t{std::bit_cast<std::uint32_t>(gain)} << 32 | community);
      ballot.slots[slot] = Ballot::kEmpty;
      ballot.slot_weights[slot] = 0;
    }
    return kNobody;
  }
};

/// Moves the listed nodes that gain by it, and strikes the others off the list.
struct MoveNode {
  using Total = Sums<1>;

  Partition partition;
  Ballot ballot;
  int* nodes;

  WARPLIGHT_PORTABLE void operator()(Total& moved, Cell at) const {
    const int node = nodes[at.row];
    const std::uint64_t best = ballot.best[node];
    ballot.best[node] = 0;
    ballot.at_home[node] = 0;
    ballot.is_settled[node] = 1;
    if (best == 0) {
      nodes[at.row] = kNobody;
      return;
    }
    const auto community = static_cast<int>(best & 0xFFFFFFFF);
    add_atomically(partition.totals + partition.communities[node], -partition.strengths[node]);
    add_atomically(partition.totals + community, partition.strengths[node]);
    partition.communities[node] = community;
    moved.of[0] += 1;
  }
};

struct Unsettle {
  Ballot ballot;

  WARPLIGHT_PORTABLE int operator()(Edge edge) const {
    if (load_atomically(ballot.is_settled + edge.head) != 0)
      store_atomically(ballot.is_settled + edge.head, 0);
    return kNobody;
  }
};

/// Finds the first node of each group, as its distance from the last node, which can only rise.
struct OfferLeader {
  const int* group_of;
  int nodes;
  unsigned* best;

  WARPLIGHT_PORTABLE void operator()(int node) const {
    raise_atomically(best + group_of[node], nodes - node);
  }
};

struct ReadLeader {
  OfferLeader offers;
  int* leader_of;

  WARPLIGHT_PORTABLE void operator()(int node) const {
    leader_of[node] = offers.nodes - static_cast<int>(offers.best[offers.group_of[node]]);
  }
};

struct Renumber {
  const int* numbers;
  int* items;

  WARPLIGHT_PORTABLE void operator()(int index) const { items[index] = numbers[items[index]]; }
};

struct KeyMergedEdge {
  const int* communities;
  EdgeKey key;
  std::uint64_t* keys;

  WARPLIGHT_PORTABLE void operator()(Edge edge) const {
    keys[edge.number] = key.of(communities[edge.tail], communities[edge.head]);
  }
};

struct SortWeight {
  const int* order;
  const std::int64_t* weights;
  std::int64_t* sorted;

  WARPLIGHT_PORTABLE void operator()(int index) const { sorted[index] = weights[order[index]]; }
};

/// A run's weight is the difference of two running totals, however long it is.
struct SumRun {
  RunList runs;
  const std::int64_t* totals;
  std::int64_t* weights;

  WARPLIGHT_PORTABLE void operator()(int run) const {
    weights[run] = totals[runs.end(run) - 1] - (run > 0 ? totals[runs.first(run) - 1] : 0);
  }
};

/// The modularity, times the weight of all edges, if each node is a community.
struct SumModularity {
  using Total = Sums<1>;

  Partition partition;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    const int loop = partition.graph.edge_between(at.row, at.row);
    const auto strength = static_cast<double>(partition.strengths[at.row]);
    total.of[0] += (loop >= 0 ? static_cast<double>(partition.weights[loop]) : 0) -
                   partition.penalty * strength * strength;
  }
};

}  // namespace warplight::ops
