#pragma once

#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

/// Gives a node its new rank, and divides that among its edges for the next round.
struct UpdateRank {
  /// How far the ranks moved, and the rank of the nodes that have no way out.
  using Total = Sums<2>;

  const double* received;
  const double* strengths;  ///< The weight of each node's edges together.
  double damping;
  double base;
  double* ranks;
  double* offered;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    const int node = at.row;
    const double rank = base + damping * received[node];
    total.of[0] += std::fabs(rank - ranks[node]);
    total.of[1] += strengths[node] > 0 ? 0 : rank;
    ranks[node] = rank;
    offered[node] = strengths[node] > 0 ? rank / strengths[node] : 0;
  }
};

}  // namespace warplight::ops
