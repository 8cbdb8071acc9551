#pragma once

#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

/// Node u's edges are numbered from offsets[u] up to offsets[u + 1], in the order of their heads.
struct Graph {
  int nodes = 0;
  int edges = 0;
  const int* offsets = nullptr;
  const int* heads = nullptr;
  const double* weights = nullptr;  ///< Null if they are all 1.

  WARPLIGHT_PORTABLE int degree(int node) const { return offsets[node + 1] - offsets[node]; }
  WARPLIGHT_PORTABLE double weight(int edge) const {
    return weights != nullptr ? weights[edge] : 1;
  }

  /// Negative if there is none.
  WARPLIGHT_PORTABLE int edge_between(int tail, int head) const {
    const int end = offsets[tail + 1];
    const int edge = bisect(offsets[tail], end, [&](int e) { return heads[e] < head; });
    return edge < end && heads[edge] == head ? edge : -1;
  }
};

struct Edge {
  int tail;
  int head;
  int number;
};

/// In a frontier, and from a visit that adds nothing to the next.
inline constexpr int kNobody = -1;

/// Some nodes whose edges are to be followed, and room for those that are reached. To search from
/// several sources at once, an item may be a node plus a multiple of the number of nodes.
struct Frontier {
  const int* items;
  int count;
  int* next = nullptr;
  int* next_count = nullptr;
};

/// Calls `visit(edge)` for every edge.
template <class Visit>
void launch_edges(cuda::Queue& queue, const cuda::Label& label, const Graph& graph,
                  const Visit& visit);

/// Calls `visit(edge)` for the edges of a frontier, with the item as the tail, and lists what that
/// returns.
template <class Visit>
void launch_advance(cuda::Queue& queue, const cuda::Label& label, const Graph& graph,
                    const Frontier& frontier, const Visit& visit);

}  // namespace warplight::ops
