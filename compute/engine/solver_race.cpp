#include "compute/engine/solver_race.hpp"

namespace warplight::engine {
namespace {

double median_transfer_ms(Device& device, const std::function<void()>& transfers) {
  constexpr int kRounds = 3;
  std::vector<double> samples;
  device.take_transfers();
  for (int round = 0; round < kRounds; ++round) {
    transfers();
    samples.push_back(Report{.transfers = device.take_transfers()}.transfers_ms());
  }
  return spread_of(std::move(samples)).median;
}

}  // namespace

std::optional<SolverRace> race_solver(const StepOutcome& step, const StepReport& on_gpu,
                                      const StepReport& on_cpu, Device& device) {
  const std::optional<SolveTimes> gpu = solve_times_of(on_gpu);
  const std::optional<SolveTimes> cpu = solve_times_of(on_cpu);
  if (!gpu || !cpu || !on_gpu.on_gpu || step.results.empty()) return std::nullopt;

  SolverRace race{step.binding.request.arguments().real("tol"), *gpu, *cpu};
  const ConstStorage matrix = step.inputs.front().fetch(Location::host, &device);
  const ConstStorage vector = step.results.front().fetch(Location::host, &device);
  race.gpu.upload_ms = median_transfer_ms(device, [&] { device.transfer(matrix); });
  race.gpu.exchange_ms =
      median_transfer_ms(device, [&] { device.transfer(ConstStorage(device.transfer(vector))); });
  return race;
}

}  // namespace warplight::engine
