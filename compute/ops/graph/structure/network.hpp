#pragma once

// What the declarations of operations on graphs have in common.

#include "compute/core/facts/plot_hint.hpp"
#include "compute/ops/graph/structure/building.hpp"
#include "compute/ops/matrix/layouts.hpp"

namespace warplight::ops {

Parameter directed_parameter();
Parameter weighted_parameter();

/// A call's first input as a graph.
class Network {
 public:
  explicit Network(const Dispatcher& dispatcher);
  /// With one edge, whose weight `merge` gives, in place of those that a list repeats.
  Network(const Dispatcher& dispatcher, Merge merge);

  int nodes() const { return adjacency().shape().rows; }
  const std::vector<std::string>& ids() const { return *adjacency().facts().rows.labels; }
  /// The node whose id a parameter gives, or the first if it is empty.
  int node_named(std::string_view parameter) const;

  enum class Weights : std::uint8_t {
    none,
    magnitudes,  ///< Those of repeated edges add up.
    lengths,     ///< The shortest of repeated edges counts, and a negative one is refused.
  };
  /// The edges as they are given. Those of an operation with `weighted` follow that parameter.
  HeldGraph edges(Weights weights = Weights::none) const;
  /// The same, in both directions unless the parameter `directed` is true.
  HeldGraph chosen_edges(Weights weights = Weights::none) const;

  /// Makes the result, with a row for each node.
  Storage make(DType dtype, int columns, PlotHint hint) const;
  double* make_numbers(std::string quantity) const;
  /// Makes a result that numbers groups from 0, in the order of their first nodes, given the first
  /// node of each node's group. Returns how many there are.
  int make_groups(std::string quantity, const Array<int>& leader_of) const;

  const Value& adjacency() const { return adjacency_->matrix; }
  const Adjacency& with_repeats() const { return *adjacency_; }

 private:
  Dispatcher dispatcher_;
  std::shared_ptr<const Adjacency> adjacency_;
  Merge merge_ = Merge::sum;
};

/// The `layout` of an operation on a graph.
std::vector<Layout> graph_layout(const Request& request);

/// Each of `settings` on edge lists and sparse matrices: one node, a path, a star whose hub has
/// more edges than a block has threads, and tangles with loops, repeats and several parts.
TestCases graph_cases(const std::vector<std::string>& settings);

/// The largest difference at a node, as a share of the largest value.
double node_error(const Trial& trial);

}  // namespace warplight::ops
