#pragma once

// The errors of learners, for `check`. Each works the answer out again in plain code that shares no
// arithmetic with the variants, or tests what only a right answer has.

#include "compute/core/operation/operation.hpp"

namespace warplight::ops {

/// Against a projection by Gram and Schmidt's method.
double regression_error(const Trial& trial);

/// The objective is convex, so only its minimum has no slope.
double separation_error(const Trial& trial);

/// Against the eigenvalues that Jacobi's rotations find.
double components_error(const Trial& trial);

/// Each row belongs to its nearest centre, and another round of Lloyd's would gain little.
double clustering_error(const Trial& trial);

/// How far the score is from that of trees which try every split of the exact values.
double trees_error(const Trial& trial, bool is_forest);

}  // namespace warplight::ops
