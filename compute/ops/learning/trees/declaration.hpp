#pragma once

// What the declarations of boosting and of forests share.

#include "compute/core/operation/operation.hpp"

namespace warplight::ops {

Parameter trees_parameter(int initial, std::string help);
Parameter depth_parameter(int initial);

/// With a learner's `own` parameters first, and cases for each of `settings`.
Operation learner_of_trees(bool is_forest, std::vector<Parameter> own,
                           const std::vector<std::string>& settings);

}  // namespace warplight::ops
