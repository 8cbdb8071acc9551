#pragma once

#include "compute/ops/graph/structure/graph.hpp"

namespace warplight::ops {

/// Marks the edges that lead to a node of higher degree. Among those each triangle appears once,
/// and no node has more than about √(2·edges) of them, however large a hub it is.
struct MarkUphill {
  Graph graph;
  bool* is_uphill;

  WARPLIGHT_PORTABLE void operator()(Edge edge) const {
    const int rise = graph.degree(edge.head) - graph.degree(edge.tail);
    is_uphill[edge.number] = rise > 0 || (rise == 0 && edge.head > edge.tail);
  }
};

/// Makes the graph of some edges. An index is both that of an edge and that of a node.
struct KeepEdges {
  Graph graph;
  const int* kept;
  int count;
  int* offsets;
  int* heads;

  WARPLIGHT_PORTABLE void operator()(int index) const {
    if (index < count) heads[index] = graph.heads[kept[index]];
    if (index <= graph.nodes)
      offsets[index] = bisect(0, count, [&](int i) { return kept[i] < graph.offsets[index]; });
  }
};

/// Walks the sorted neighbours of both ends side by side. A triangle is credited to the two edges
/// that leave its lowest node, so that the many triangles of a hub do not queue for one counter.
struct CloseTriangles {
  Graph uphill;
  int* credits;

  WARPLIGHT_PORTABLE void operator()(Edge edge) const {
    int ours = uphill.offsets[edge.tail];
    int theirs = uphill.offsets[edge.head];
    const int our_end = uphill.offsets[edge.tail + 1];
    const int their_end = uphill.offsets[edge.head + 1];
    int closed = 0;
    while (ours < our_end && theirs < their_end) {
      const int our_head = uphill.heads[ours];
      const int their_head = uphill.heads[theirs];
      if (our_head == their_head) {
        add_to_own(credits + ours, 1);
        ++closed;
      }
      ours += int{our_head <= their_head};
      theirs += int{their_head <= our_head};
    }
    if (closed > 0) add_to_own(credits + edge.number, closed);
  }
};

struct PayCredits {
  const int* credits;
  std::uint64_t* halves;  ///< Twice each node's triangles.

  WARPLIGHT_PORTABLE void operator()(Edge edge) const {
    const std::uint64_t credit = credits[edge.number];
    if (credit == 0) return;
    add_atomically(halves + edge.tail, credit);
    add_atomically(halves + edge.head, 2 * credit);
  }
};

struct WriteTriangles {
  using Total = Sums<1>;

  const std::uint64_t* halves;
  double* triangles;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    total.of[0] += triangles[at.row] = static_cast<double>(halves[at.row]) / 2;
  }
};

}  // namespace warplight::ops
