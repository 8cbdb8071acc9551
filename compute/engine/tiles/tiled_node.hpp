#pragma once

#include "compute/engine/tiles/lanes.hpp"

namespace warplight::engine {

/// Starts a node that has a Tiling. It makes the passes that a table or a level takes now, and
/// gives any other result as a deferred value. The GPU must have finished with the inputs.
Execution start_in_tiles(const std::shared_ptr<const Node>& node, std::span<const Value> inputs,
                         const std::shared_ptr<Lanes>& lanes, const Monitor& monitor);

}  // namespace warplight::engine
