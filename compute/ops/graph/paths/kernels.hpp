#pragma once

#include "compute/ops/graph/structure/graph.hpp"

namespace warplight::ops {

inline constexpr int kUnreached = -1;

/// The first edge to arrive at a node claims it.
struct Reach {
  int* hops;
  int depth;

  WARPLIGHT_PORTABLE int operator()(Edge edge) const {
    int* const held = hops + edge.head;
    const bool is_first =
        load_atomically(held) == kUnreached && swap_if_equal(held, kUnreached, depth) == kUnreached;
    return is_first ? edge.head : kNobody;
  }
};

/// A distance as bits that rise as it falls, and are 0 for none. Atomics can then keep the
/// shortest.
WARPLIGHT_PORTABLE std::uint64_t nearness_of(double distance) { return ~ordered_bits_of(distance); }

struct Relax {
  Graph graph;
  std::uint64_t* nearness;
  unsigned* listed_in;  ///< The last round that put each node in the next frontier.
  unsigned round;

  WARPLIGHT_PORTABLE int operator()(Edge edge) const {
    const double distance =
        number_with(~load_atomically(nearness + edge.tail)) + graph.weight(edge.number);
    const bool is_news = raise_atomically(nearness + edge.head, nearness_of(distance)) &&
                         raise_atomically(listed_in + edge.head, round);
    return is_news ? edge.head : kNobody;
  }
};

/// From whichever of the two is given.
struct WriteDistance {
  struct Total {
    double reached = 0;
    double furthest = 0;

    WARPLIGHT_PORTABLE void merge(const Total& other) {
      reached += other.reached;
      furthest = greater(furthest, other.furthest);
    }
  };

  const int* hops;
  const std::uint64_t* nearness;
  double* distances;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    const bool is_reached = hops != nullptr ? hops[at.row] != kUnreached : nearness[at.row] != 0;
    const double distance = !is_reached       ? HUGE_VAL
                            : hops != nullptr ? hops[at.row]
                                              : number_with(~nearness[at.row]);
    distances[at.row] = distance;
    if (is_reached) total.merge({1, distance});
  }
};

}  // namespace warplight::ops
