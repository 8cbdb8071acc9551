#include "compute/engine/benchmark.hpp"

#include "compute/core/error.hpp"

namespace warplight::engine {

Measurement measure(const Binding& binding, const Variant& variant, std::span<const Value> inputs,
                    Device* device, const Monitor& monitor) {
  constexpr std::size_t kFewestRuns = 3;
  constexpr std::size_t kMostRuns = 30;
  constexpr double kPatienceMs = 1000;
  const Conditions conditions{.device = device, .monitor = monitor, .cold = true};
  StepReport last = execute(binding, variant, inputs, conditions).report;

  std::vector<double> samples;
  const Stopwatch watch;
  while (samples.size() < kFewestRuns ||
         (samples.size() < kMostRuns && watch.elapsed_ms() < kPatienceMs)) {
    if (monitor.stop.stop_requested()) throw Cancelled();
    last = execute(binding, variant, inputs, conditions).report;
    samples.push_back(last.kernels.empty() ? 0 : last.kernels.back().end_ms());
  }
  if (device != nullptr) device->take_transfers();
  return {spread_of(std::move(samples)), std::move(last)};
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
