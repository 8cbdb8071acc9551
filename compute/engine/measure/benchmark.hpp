#pragma once

#include "compute/core/timing/solver_race.hpp"
#include "compute/engine/execute/executor.hpp"
#include "compute/engine/measure/sampler.hpp"

namespace warplight::engine {

struct Measurement {
  Spread ms;
  StepReport typical;  ///< Of the run in the middle.
};

/// Times a node on data that is already where it works: one run to warm up, then 3 to 30 runs
/// within about a second. On the GPU each run starts with a flushed L2 cache, and lasts from the
/// start of its first kernel to the end of its last. Nothing is kept from run to run.
Measurement measure(const Node& node, std::span<const Value> inputs, Device* device,
                    const Monitor& monitor = {});

/// The same for a whole job as it is planned, from its first kernel to its last. One that suits a
/// Replay is timed as that.
Spread measure_total(const Catalog& catalog, const Job& job, Device* device,
                     const Monitor& monitor = {});

/// The range of some times, as a percentage of their median.
std::string spread_text(const Spread& ms);

struct RoundTrip {
  Timing upload;
  Timing download;
};

/// The median times of copying a value from ordinary host memory to the GPU, and back.
RoundTrip measure_transfers(const Value& value, Device& device, const Monitor& monitor = {});

/// The variants that can run a binding here, in the order of the ladder.
std::vector<const Variant*> runnable_variants(const Binding& binding, const Device* device);

/// Sets two runs of `step` side by side, and times on `device` the transfers that a solve starting
/// and ending on the host would pay, even if this matrix was made on the GPU. Unset unless the step
/// is an iterative solver.
std::optional<SolverRace> race_solver(const StepOutcome& step, const StepReport& on_gpu,
                                      const StepReport& on_cpu, Device& device);

}  // namespace warplight::engine
