#pragma once

// What a table or a dense matrix says about a graph.

#include "compute/ops/table/tables.hpp"

namespace warplight::ops {

/// The columns of a call's first input. Those of a matrix are numbers with no names of their own.
Columns columns_or_defaults(const Call& call);

/// The columns of an edge list that matter.
struct EdgeColumns {
  int tail = 0;
  int head = 1;
  int weight = -1;
  /// Why the weights cannot be read, where some are no numbers.
  std::string weight_fault;
};

/// Throws if the first edge may have been taken for a header.
EdgeColumns edge_columns(const Dispatcher& dispatcher, const Columns& columns);

/// The first input as a sparse matrix, if it has a row and a column for each node. Throws if it
/// could as well be a list of edges.
std::optional<Value> read_adjacency_matrix(const Dispatcher& dispatcher, const Columns& columns);

}  // namespace warplight::ops
