#pragma once

#include <algorithm>

#include "compute/core/value/difference.hpp"

namespace warplight::ops {

/// The `error` of an operation that an independent judge checks, and whose variants must also give
/// the numbers of the `cpu` one. A judge allows every right answer, and so misses a drift between
/// them.
inline std::function<double(const Trial&)> judged_and_compared(double (*judge)(const Trial&)) {
  return
      [judge](const Trial& trial) { return std::max(judge(trial), numeric_error(trial, kExact)); };
}

}  // namespace warplight::ops
