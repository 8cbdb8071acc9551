#pragma once

#include "compute/engine/plan/plan.hpp"

namespace warplight::engine {

class TileLedger;

/// One step that ran, or was found in the cache. One that was fused into a later step has no
/// values.
struct StepOutcome {
  int step_id = 0;
  std::shared_ptr<const Node> node;
  std::vector<Value> inputs;  ///< Empty, as are the results, once dropped to save memory.
  std::vector<Value> results;
  StepReport report;
  std::shared_ptr<const TileLedger> tiles;  ///< Set if it runs in tiles.

  /// The result that the next step reads, if it is there.
  Value passed() const { return results.empty() ? Value() : results.at(node->passed); }
  bool is_fused_away() const { return report.fused_into != 0; }
};

struct Outcome {
  /// A value, and the step that made it, if one did.
  struct Link {
    Value value;
    const StepOutcome* step = nullptr;
  };

  Value input;
  Value result;                            ///< After a failure, what the last good step passed on.
  std::vector<Value> results;              ///< All of that step's.
  std::shared_ptr<const Plan> first_plan;  ///< What the run started with.
  std::vector<StepOutcome> steps;
  Report report;
  std::optional<Failure> failure;
  /// The job asked for one frame of a clip. The input, the result and the times are of that frame.
  bool is_of_one_frame = false;

  const StepOutcome* find(int step_id) const;
  /// What a step passes on comes last. Before each value is the one that it was made from, by way
  /// of `in`. With no step there is only the input, if any.
  std::vector<Link> lineage(const StepOutcome* step) const;
  /// Brings the report up to date with the tiles that have been made since the run, as its deferred
  /// results were read.
  void count_tiles();
  /// Throws what the failure threw, if there was one.
  void require_success() const;
};

}  // namespace warplight::engine
