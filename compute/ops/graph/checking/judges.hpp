#pragma once

// The errors of steps on graphs, for `check`. Each reads the edges again from the step's input, and
// works in plain code that shares nothing with the variants.

#include "compute/core/operation/operation.hpp"

namespace warplight::ops {

double hops_error(const Trial& trial);
double distance_error(const Trial& trial);
double component_error(const Trial& trial);
double triangle_error(const Trial& trial);
double degree_error(const Trial& trial);
double betweenness_error(const Trial& trial, const std::vector<int>& sources);

/// Only the right ranks stay as they are under one more step of the walk.
double rank_error(const Trial& trial);

/// Right communities may differ, so this is how far their modularity falls short of what Louvain's
/// method finds when it moves one node at a time.
double community_error(const Trial& trial);

}  // namespace warplight::ops
