#pragma once

#include "compute/core/timing/solver_race.hpp"
#include "compute/engine/execute/executor.hpp"

namespace warplight::engine {

/// Sets two runs of `step` side by side, and times on `device` the transfers that a solve starting
/// and ending on the host would pay, even if this matrix was made on the GPU. Unset unless the step
/// is an iterative solver.
std::optional<SolverRace> race_solver(const StepOutcome& step, const StepReport& on_gpu,
                                      const StepReport& on_cpu, Device& device);

}  // namespace warplight::engine
