#pragma once

#include "compute/ops/graph/structure/graph.hpp"

namespace warplight::ops {

struct CountArrival {
  int* arrivals;

  WARPLIGHT_PORTABLE void operator()(Edge edge) const { add_atomically(arrivals + edge.head, 1); }
};

struct WriteDegree {
  Graph graph;
  const int* arrivals;  ///< Null in an undirected graph, where only a loop adds to the degree.
  double* out;

  WARPLIGHT_PORTABLE void operator()(int node) const {
    const int more =
        arrivals != nullptr ? arrivals[node] : int{graph.edge_between(node, node) >= 0};
    out[node] = graph.nodes > 1 ? (1.0 * graph.degree(node) + more) / (graph.nodes - 1) : 1;
  }
};

/// Brandes' method from several sources at once. Search s keeps node v at s · nodes + v.
struct Searches {
  static constexpr int kUnseen = -1;

  int nodes;
  int* depths;
  double* paths;       ///< How many shortest paths lead to a node.
  double* dependency;  ///< How many pass through it, with each pair's paths counting 1 together.

  WARPLIGHT_PORTABLE int head_item(Edge edge) const {
    return edge.tail - edge.tail % nodes + edge.head;
  }
};

struct StartSearch {
  Searches searches;
  const int* sources;
  int* items;

  WARPLIGHT_PORTABLE void operator()(int search) const {
    const int item = items[search] = search * searches.nodes + sources[search];
    searches.depths[item] = 0;
    searches.paths[item] = 1;
  }
};

struct CountPaths {
  Searches searches;
  int depth;

  WARPLIGHT_PORTABLE int operator()(Edge edge) const {
    const int item = searches.head_item(edge);
    int found = load_atomically(searches.depths + item);
    if (found == Searches::kUnseen) found = swap_if_equal(searches.depths + item, found, depth);
    if (found == Searches::kUnseen || found == depth)
      add_to_own(searches.paths + item, searches.paths[edge.tail]);
    return found == Searches::kUnseen ? item : kNobody;
  }
};

struct PassBack {
  Searches searches;
  int depth;

  WARPLIGHT_PORTABLE int operator()(Edge edge) const {
    const int item = searches.head_item(edge);
    if (searches.depths[item] == depth + 1) {
      add_to_own(searches.dependency + edge.tail, searches.paths[edge.tail] / searches.paths[item] *
                                                      (1 + searches.dependency[item]));
    }
    return kNobody;
  }
};

struct AddDependency {
  Searches searches;
  int count;
  double scale;
  double* out;

  WARPLIGHT_PORTABLE void operator()(int node) const {
    double sum = 0;
    for (int search = 0; search < count; ++search)
      sum += searches.dependency[search * searches.nodes + node];
    out[node] += sum * scale;
  }
};

}  // namespace warplight::ops
