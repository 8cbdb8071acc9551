#pragma once

// Follows edges wherever a call runs. On the CPU one thread has all the edges of a node, so a visit
// may change what belongs to the tail with add_to_own.

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/graph/structure/graph.hpp"

namespace warplight::ops {

/// Calls `visit(edge)` for every edge.
template <class Visit>
void each_edge(const Dispatcher& dispatcher, const char* name, const Graph& graph,
               const Visit& visit) {
  const cuda::Label label = moving(name, 4.0 * graph.edges + 4.0 * graph.nodes);
  if (launched<launch_edges<Visit>>(dispatcher.call(), label, graph, visit)) return;
  dispatcher.call().phase(name);
  const auto first_from = [&](int edge) {
    return bisect(0, graph.nodes, [&](int node) { return graph.offsets[node] < edge; });
  };
  for_each_band(graph.edges, 10, [&](int first, int end) {
    visit_rows(first_from(first), first_from(end), [=](int tail) {
      for (int edge = graph.offsets[tail]; edge < graph.offsets[tail + 1]; ++edge)
        visit(Edge{tail, graph.heads[edge], edge});
    });
  });
}

/// Calls `visit(edge)` for the edges of a frontier, and lists what that returns.
template <class Visit>
void advance(const Dispatcher& dispatcher, const char* name, const Graph& graph,
             const Frontier& frontier, const Visit& visit) {
  if (launched<launch_advance<Visit>>(dispatcher.call(), cuda::Label{name}, graph, frontier, visit))
    return;
  dispatcher.call().phase(name);
  for_each_band(frontier.count, 20 + 20.0 * graph.edges / graph.nodes, [&](int first, int end) {
    std::vector<int> reached;  // One counter for every item would be the cores' bottleneck.
    visit_rows(first, end, [=, &reached](int index) {
      const int item = frontier.items[index];
      if (item == kNobody) return;
      const int node = item % graph.nodes;
      for (int edge = graph.offsets[node]; edge < graph.offsets[node + 1]; ++edge) {
        const int found = visit(Edge{item, graph.heads[edge], edge});
        if (found != kNobody) reached.push_back(found);
      }
    });
    if (reached.empty()) return;
    std::ranges::copy(reached, frontier.next + add_atomically(frontier.next_count,
                                                              static_cast<int>(reached.size())));
  });
}

}  // namespace warplight::ops
