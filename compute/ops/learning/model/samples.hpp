#pragma once

#include "compute/core/facts/model.hpp"
#include "compute/core/value/value.hpp"

namespace warplight::ops {

/// For checks: completes a model with random layers, or with trees if `hidden_layers` is negative.
/// Those cut between 0 and `widest`.
Value with_random_numbers(Model model, int hidden_layers, double widest);

}  // namespace warplight::ops
