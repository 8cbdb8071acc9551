#include "compute/engine/measure/benchmark.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "compute/engine/execute/replay.hpp"

namespace warplight::engine {

Measurement measure(const Node& node, std::span<const Value> inputs, Device* device,
                    const Monitor& monitor) {
  std::vector<StepReport> runs = sample(node.variant->on_gpu ? device : nullptr, {}, monitor, [&] {
    return execute(node, inputs, {.device = device, .monitor = monitor, .cold = true}).report;
  });
  if (device != nullptr) device->take_transfers();

  const auto span_ms = [](const StepReport& run) {
    return run.kernels.empty() ? 0 : run.kernels.back().end_ms();
  };
  std::ranges::sort(runs, {}, span_ms);
  std::vector<double> samples(runs.size());
  std::ranges::transform(runs, samples.begin(), span_ms);
  return {spread_of(std::move(samples)), std::move(runs[runs.size() / 2])};
}

Spread measure_total(const Catalog& catalog, const Job& job, Device* device,
                     const Monitor& monitor) {
  const auto executor = [&] {
    return Executor(catalog, device,
                    {.fall_back_to_cpu = false, .keep_steps = false, .cold = true});
  };
  const std::optional<Replay> replay = device != nullptr && Replay::suits(*executor().plan(job))
                                           ? Replay::record(catalog, job, *device)
                                           : std::nullopt;
  return spread_of(sample(device, {}, monitor, [&] {
    if (replay) {
      device->flush_cache();
      replay->run();
      return wait_for(device);
    }
    const Outcome outcome = executor().run(job, monitor);
    outcome.require_success();
    return outcome.report.total_ms;
  }));
}

std::string spread_text(const Spread& ms) {
  return fmt::format("{:.0f}%", ms.median > 0 ? 100 * (ms.most - ms.least) / ms.median : 0);
}

RoundTrip measure_transfers(const Value& value, Device& device, const Monitor& monitor) {
  const ConstStorage on_host = value.fetch(Location::host, &device);
  device.take_transfers();
  std::vector<RoundTrip> trips =
      sample(&device, {.warm_ups = 0, .fewest = 7, .most = 7}, monitor, [&] {
        device.transfer(ConstStorage(device.transfer(on_host)));
        const std::vector<Timing> both = device.take_transfers();
        return RoundTrip{both.front(), both.back()};
      });
  const auto median = [&](Timing RoundTrip::*way) {
    std::ranges::sort(trips, {}, [&](const RoundTrip& trip) { return (trip.*way).ms; });
    return trips[trips.size() / 2].*way;
  };
  return {median(&RoundTrip::upload), median(&RoundTrip::download)};
}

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

std::vector<const Variant*> runnable_variants(const Binding& binding, const Device* device) {
  std::vector<const Variant*> variants;
  for (const Variant& variant : binding.operation->variants) {
    if (variant.on_gpu && device == nullptr) continue;
    if (!variant.lack(binding.request, device != nullptr ? device->info() : DeviceInfo{})) {
      variants.push_back(&variant);
    }
  }
  return variants;
}

}  // namespace warplight::engine
