#pragma once

// How the cells of each type of column compare with a clause's value.

#include "compute/ops/table/rows/clause.hpp"
#include "compute/ops/table/rows/kernels.hpp"

namespace warplight::ops {

struct HeldCondition {
  Condition condition;
  Array<std::uint8_t> outcomes;
};

/// Throws where the value and the cells cannot be compared.
HeldCondition condition_for(const Dispatcher& dispatcher, const Clause& clause);

}  // namespace warplight::ops
