#pragma once

#include "compute/ops/graph/structure/graph.hpp"

namespace warplight::ops {

/// Disjoint sets without locks. A parent always has a lower number than its child, so there are no
/// cycles, and a root is its set's first node.
struct NodeSets {
  int* parents;

  WARPLIGHT_PORTABLE int root_of(int node) const {
    for (int parent = load_atomically(parents + node); parent != node;) {
      // Pointing past the parent halves the path for whoever comes next.
      const int grandparent = load_atomically(parents + parent);
      if (grandparent != parent) store_atomically(parents + node, grandparent);
      node = parent;
      parent = grandparent;
    }
    return node;
  }
};

struct JoinEnds {
  NodeSets sets;

  WARPLIGHT_PORTABLE void operator()(Edge edge) const {
    int first = sets.root_of(edge.tail);
    int second = sets.root_of(edge.head);
    while (first != second) {
      const int high = greater(first, second);
      second = lesser(first, second);
      // If another thread has hung this root elsewhere meanwhile, go on from there.
      const int parent = swap_if_equal(sets.parents + high, high, second);
      first = parent == high ? second : sets.root_of(parent);
    }
  }
};

struct FindRoot {
  NodeSets sets;
  int* roots;

  WARPLIGHT_PORTABLE void operator()(int node) const { roots[node] = sets.root_of(node); }
};

}  // namespace warplight::ops
