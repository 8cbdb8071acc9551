#include "compute/engine/benchmark.hpp"

#include <algorithm>

#include "compute/core/error.hpp"

namespace warplight::engine {

Measurement measure(const Binding& binding, const Variant& variant, std::span<const Value> inputs,
                    Device* device, const Monitor& monitor) {
  constexpr std::size_t kFewestRuns = 3;
  constexpr std::size_t kMostRuns = 30;
  constexpr double kPatienceMs = 1000;
  const Conditions conditions{.device = device, .monitor = monitor, .cold = true};
  execute(binding, variant, inputs, conditions);

  std::vector<StepReport> runs;
  const Stopwatch watch;
  while (runs.size() < kFewestRuns ||
         (runs.size() < kMostRuns && watch.elapsed_ms() < kPatienceMs)) {
    if (monitor.stop.stop_requested()) throw Cancelled();
    runs.push_back(execute(binding, variant, inputs, conditions).report);
  }
  if (device != nullptr) device->take_transfers();

  const auto span_ms = [](const StepReport& run) {
    return run.kernels.empty() ? 0 : run.kernels.back().end_ms();
  };
  std::ranges::sort(runs, {}, span_ms);
  std::vector<double> samples(runs.size());
  std::ranges::transform(runs, samples.begin(), span_ms);
  return {spread_of(std::move(samples)), std::move(runs[runs.size() / 2])};
}

RoundTrip measure_transfers(const Value& value, Device& device) {
  constexpr int kRounds = 7;
  const ConstStorage on_host = value.fetch(Location::host, &device);
  device.take_transfers();
  std::vector<Timing> uploads;
  std::vector<Timing> downloads;
  for (int round = 0; round < kRounds; ++round) {
    device.transfer(ConstStorage(device.transfer(on_host)));
    const std::vector<Timing> both = device.take_transfers();
    uploads.push_back(both.front());
    downloads.push_back(both.back());
  }
  std::ranges::sort(uploads, {}, &Timing::ms);
  std::ranges::sort(downloads, {}, &Timing::ms);
  return {uploads[kRounds / 2], downloads[kRounds / 2]};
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
