#pragma once

// The jobs that build graphs.

#include "compute/ops/common/primitives/kernels.hpp"
#include "compute/ops/graph/structure/graph.hpp"
#include "compute/ops/table/cells.hpp"

namespace warplight::ops {

/// Both ends of an edge in one key, by which edges sort into the order of a Graph.
struct EdgeKey {
  int bits;

  WARPLIGHT_PORTABLE std::uint64_t of(std::uint64_t tail, std::uint64_t head) const {
    return tail << bits | head;
  }
  WARPLIGHT_PORTABLE int head(std::uint64_t key) const {
    return static_cast<int>(key & ((std::uint64_t{1} << bits) - 1));
  }
};

/// Reads an id of an edge list as a key. Small whole numbers make short keys, which sort in fewer
/// passes.
struct ReadIds {
  ConstCells list;
  int columns[2];
  const double* cells[2];  ///< In place of a column's, for numbers that are matched as text.
  const int* ranks[2];     ///< For text.
  bool is_short;
  double least;
  std::uint64_t* keys;

  WARPLIGHT_PORTABLE void operator()(int end) const {
    const int edge = end / 2;
    const int side = end % 2;
    const double id = cells[side] != nullptr ? cells[side][edge] : list.at(edge, columns[side]);
    keys[end] = ranks[0] != nullptr ? ranks[side][static_cast<int>(id)]
                : is_short          ? static_cast<std::uint64_t>(id - least)
                                    : ordered_bits_of(id);
  }
};

/// Each run of equal ids is a node.
struct NumberNodes {
  static constexpr int kStretch = 8;

  RunList ids;
  int* node_at;  ///< For each end of each edge.
  std::uint64_t* id_of;

  WARPLIGHT_PORTABLE void operator()(int stretch) const {
    const int first = stretch * kStretch;
    int node = bisect(0, ids.count, [&](int run) { return ids.end(run) <= first; });
    for (int i = first; i < lesser(first + kStretch, ids.length); ++i) {
      if (ids.end(node) == i) ++node;
      if (ids.first(node) == i) id_of[node] = ids.keys[i];
      node_at[ids.order[i]] = node;
    }
  }
};

struct KeyListedEdge {
  const int* node_at;
  EdgeKey key;
  std::uint64_t* keys;

  WARPLIGHT_PORTABLE void operator()(int edge) const {
    keys[edge] = key.of(node_at[2 * edge], node_at[2 * edge + 1]);
  }
};

/// Lists each edge backwards, and with `keeps_forwards` also as it is.
struct KeyTurnedEdge {
  EdgeKey key;
  bool keeps_forwards;
  std::uint64_t* keys;

  WARPLIGHT_PORTABLE void operator()(Edge edge) const {
    std::uint64_t* to = keys + (keeps_forwards ? 2 * edge.number : edge.number);
    to[0] = key.of(edge.head, edge.tail);
    if (keeps_forwards) to[1] = key.of(edge.tail, edge.head);
  }
};

/// Where the weight of each key is. If nowhere, it is 1.
struct WeightSource {
  const double* weights = nullptr;
  int stride = 1;
  int keys_each = 1;
};

/// Each run of equal keys is an edge.
struct PlaceEdge {
  RunList runs;
  EdgeKey key;
  int* heads;

  WARPLIGHT_PORTABLE void operator()(int edge) const { heads[edge] = key.head(runs.key(edge)); }
};

/// What becomes of the weights of edges that join the same nodes.
enum class Merge : std::uint8_t { sum, min, max, last };

/// Goes through a run in the order of the list, so that a sum is the same on every device.
struct MergeWeights {
  RunList runs;
  WeightSource source;
  Merge merge;
  double* weights;

  WARPLIGHT_PORTABLE void operator()(int edge) const {
    double merged = 0;
    std::int64_t previous = -1;
    for (int i = runs.first(edge); i < runs.end(edge); ++i) {
      const std::int64_t listed = runs.order[i] / source.keys_each;
      if (listed == previous) continue;  // A loop is its own opposite, and counts once.
      const double weight = source.weights != nullptr ? source.weights[listed * source.stride] : 1;
      const bool starts_anew = previous < 0 || merge == Merge::last || std::isnan(weight);
      if (!starts_anew && merge == Merge::sum) {
        merged += weight;
      } else if (starts_anew || (merge == Merge::min ? weight < merged : weight > merged)) {
        merged = weight;
      }
      previous = listed;
    }
    weights[edge] = merged;
  }
};

struct FindOffset {
  RunList runs;
  EdgeKey key;
  int* offsets;

  WARPLIGHT_PORTABLE void operator()(int node) const {
    offsets[node] = bisect(0, runs.count, [&](int run) { return runs.key(run) < key.of(node, 0); });
  }
};

/// Adds a hash of each edge, and takes away that of its opposite. All cancels in a symmetric graph,
/// and in any other with a chance of about 2^-64. Looking each opposite up would miss the cache.
struct WeighAsymmetry {
  /// The edges of one call. A hub's are shared out like any others.
  static constexpr int kStretch = 32;

  struct Total {
    std::uint64_t balance = 0;

    WARPLIGHT_PORTABLE void merge(const Total& other) { balance += other.balance; }
  };

  Graph graph;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    const int first = at.row * kStretch;
    const int end = lesser(first + kStretch, graph.edges);
    int tail = 0;
    for (int edge = first; edge < end; ++edge) {
      if (graph.offsets[tail + 1] <= edge) tail = tail_of(edge, tail + 1);
      const std::uint64_t weight = hashed(0, ordered_bits_of(graph.weight(edge)));
      const auto from = static_cast<std::uint64_t>(tail);
      const auto to = static_cast<std::uint64_t>(graph.heads[edge]);
      total.balance += hashed(weight, from << 32 | to) - hashed(weight, to << 32 | from);
    }
  }

  WARPLIGHT_PORTABLE int tail_of(int edge, int guess) const {
    const auto ends_before = [&](int node) { return graph.offsets[node + 1] <= edge; };
    return ends_before(guess) ? bisect(guess + 1, graph.nodes, ends_before) : guess;
  }
};

/// Gives the magnitudes of a matrix's values as f64, or ones if there are none.
struct ReadMagnitude {
  const std::byte* values;
  DType dtype;
  double* weights;

  WARPLIGHT_PORTABLE void operator()(int edge) const {
    weights[edge] = values != nullptr ? std::fabs(number_at<double>(values, dtype, edge)) : 1;
  }
};

struct ScanWeights {
  struct Total {
    double least = 0;
    double most = 0;  ///< Infinite if one is not finite.

    WARPLIGHT_PORTABLE void merge(const Total& other) {
      least = lesser(least, other.least);
      most = greater(most, other.most);
    }
  };

  const std::byte* values;
  DType dtype;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    const auto weight = number_at<double>(values, dtype, at.row);
    total.merge({weight, std::isnan(weight) ? HUGE_VAL : std::fabs(weight)});
  }
};

struct LeadsItself {
  const int* leader_of;

  WARPLIGHT_PORTABLE bool operator()(int node) const { return leader_of[node] == node; }
};

struct NumberByLeader {
  const int* leader_of;
  const int* leaders;
  int count;
  int* numbers;

  WARPLIGHT_PORTABLE void operator()(int node) const {
    numbers[node] = bisect(0, count, [&](int i) { return leaders[i] < leader_of[node]; });
  }
};

}  // namespace warplight::ops
