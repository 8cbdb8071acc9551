#pragma once

#include "compute/core/value/difference.hpp"
#include "compute/engine/execute/executor.hpp"

namespace warplight::engine {

/// How two runs of one pipeline compare.
struct Agreement {
  Difference difference;
  /// By the last operation's own measure, within the tolerances of all the variants that ran.
  bool holds = false;
  /// For two models that may rightly differ in single answers: how far their scores are apart.
  std::optional<double> score_gap;
};

/// `result`, which is on the host, and `steps` are of the rival run.
Agreement agreement_of(const Value& result, std::span<const StepReport> steps, const Outcome& own);

}  // namespace warplight::engine
