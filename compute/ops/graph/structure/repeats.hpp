#pragma once

// A graph's matrix adds up repeated edges. What else is known of them goes with it to later steps,
// so that `sssp` takes the shortest even after `graph` or `pagerank`.

#include "compute/ops/graph/structure/building.hpp"

namespace warplight::ops {

/// The facts of the matrix, which is at `dispatcher`, with what is known of its repeated edges.
Facts facts_with_repeats(const Dispatcher& dispatcher, const Adjacency& adjacency);

/// Takes that from the facts of the call's first input, unless a step has changed the matrix since.
void recall_repeats(const Dispatcher& dispatcher, Adjacency& adjacency);

}  // namespace warplight::ops
