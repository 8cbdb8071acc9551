#include "compute/engine/measure/solver_race.hpp"

#include "compute/engine/measure/benchmark.hpp"

namespace warplight::engine {

std::optional<SolverRace> race_solver(const StepOutcome& step, const StepReport& on_gpu,
                                      const StepReport& on_cpu, Device& device) {
  const std::optional<SolveTimes> gpu = solve_times_of(on_gpu);
  const std::optional<SolveTimes> cpu = solve_times_of(on_cpu);
  if (!gpu || !cpu || !on_gpu.on_gpu || step.results.empty()) return std::nullopt;

  SolverRace race{step.node->binding.request.arguments().real("tol"), *gpu, *cpu};
  race.gpu.upload_ms = measure_transfers(step.inputs.front(), device).upload.ms;
  const RoundTrip vector = measure_transfers(step.results.front(), device);
  race.gpu.exchange_ms = vector.upload.ms + vector.download.ms;
  return race;
}

}  // namespace warplight::engine
