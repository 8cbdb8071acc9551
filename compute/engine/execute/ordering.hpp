#pragma once

// The order in which a matrix is stored changes no answer.
//
// A step works in its first input's order if its grid is kept, or if its layout gives the result an
// order. Its second input is then brought into that order. Every other step gets its inputs back in
// the user's own, so one that knows nothing of orders is right without trying.

#include "compute/engine/execute/execution.hpp"

namespace warplight::engine {

using RunNode = std::function<Execution(const Node&, std::span<const Value>)>;

/// Calls `run` with inputs whose rows belong together, by their order and by their labels. A result
/// that keeps only a part of an order comes back in the user's. `device` moves the data.
Execution run_in_order(const Node& node, std::span<const Value> inputs, Device* device,
                       const RunNode& run);

}  // namespace warplight::engine
