#include "app/instruments/roofline.hpp"

#include <mutex>

#include <fmt/format.h>

#include "compute/cuda/machine/devices.hpp"
#include "compute/engine/measure/benchmark.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::instruments {
namespace {

using render::Palette;

class Probe {
 public:
  Probe(Device* device, const Monitor& monitor) : device_(device), monitor_(monitor) {}

  Value numbers(int rows, int cols, const char* dtype) const {
    return run(fmt::format("random:distribution=uniform,rows={},cols={},dtype={}", rows, cols,
                           dtype),
               {})
        .results[0];
  }

  /// The whole step as one row, at the best of a few runs.
  Timing best_of(const std::string& spec, const std::vector<Value>& inputs) const {
    const std::vector<StepReport> runs =
        engine::sample(device_, {.warm_ups = 0, .fewest = 5, .most = 5}, monitor_,
                       [&] { return run(spec, inputs).report; });
    const StepReport& best = *std::ranges::min_element(runs, {}, &StepReport::ms);
    return {.ms = best.ms(), .cost = best.cost};
  }

 private:
  engine::Execution run(const std::string& spec, const std::vector<Value>& inputs) const {
    return engine::execute(ops::catalog(), parse_spec(spec), inputs,
                           {.device = device_, .monitor = monitor_, .cold = true});
  }

  Device* device_;
  const Monitor& monitor_;
};

Peaks measure_peaks(Device* device, const Monitor& monitor) {
  const Probe probe(device, monitor);
  const bool is_gpu = device != nullptr;
  // Far more than any cache holds.
  const std::size_t bytes = std::min(
      std::size_t{is_gpu ? 512U : 256U} << 20,
      is_gpu ? std::min(device->info().memory_bytes, cuda::memory_budget()) / 8 : SIZE_MAX);
  const auto rows = static_cast<int>(std::max<std::size_t>(bytes / 4096 / sizeof(float), 1));
  const auto arithmetic = [&](const char* dtype) {
    const Value chains =
        probe.numbers(is_gpu ? 16 * device->info().multiprocessors : 256, 2048, dtype);
    const double own = probe.best_of("horner:degree=2048", {chains}).gigaflops();
    if (is_gpu) return own;
    // OpenBLAS uses wider vectors than our own loops are built for.
    const Value square = probe.numbers(1536, 1536, dtype);
    return std::max(own, probe.best_of("matmul", {square, square}).gigaflops());
  };
  Peaks peaks{
      is_gpu,
      probe.best_of("horner:degree=1", {probe.numbers(rows, 4096, "f32")}).gigabytes_per_second(),
      arithmetic("f32"), arithmetic("f64")};
  if (!is_gpu) return peaks;
  peaks.launch_ms = probe.best_of("horner:degree=1", {probe.numbers(1, 1, "f32")}).ms;
  if (device->info().compute_capability >= 80) {
    const int side = std::min(rows, device->info().multiprocessors >= 80 ? 8192 : 4096);
    const Value square = probe.numbers(side, side, "f32");
    peaks.tensor_gigaflops = probe.best_of("matmul:precision=bf16", {square, square}).gigaflops();
  }
  return peaks;
}

}  // namespace

Peaks peaks_of(Device* device, const Monitor& monitor) {
  static std::mutex mutex;
  static std::map<int, Peaks> known;
  const std::scoped_lock lock(mutex);
  const int ordinal = device != nullptr ? device->info().ordinal : -1;
  if (!known.contains(ordinal)) known.emplace(ordinal, measure_peaks(device, monitor));
  return known.at(ordinal);
}

const char* name_of(Verdict::Bound bound) {
  constexpr const char* kNames[] = {"memory", "arithmetic", "launch", "transfer"};
  return kNames[static_cast<int>(bound)];
}

std::optional<Verdict> verdict_of(const Timing& row, const Peaks& peaks) {
  using Bound = Verdict::Bound;
  if (row.activity == Activity::transfer) return Verdict{Bound::transfer, 0, "Bound by transfer."};
  if ((row.activity == Activity::kernel) != peaks.of_gpu || row.ms <= 0) return std::nullopt;
  if (row.ms < 2 * peaks.launch_ms)
    return Verdict{Bound::launch, 0,
                   "Bound by launch: an empty kernel takes at least half as long."};
  if (row.cost.bytes <= 0) return std::nullopt;

  double roof = row.cost.arithmetic == DType::f64 ? peaks.f64_gigaflops : peaks.f32_gigaflops;
  const bool passes_the_cores = peaks.tensor_gigaflops > 0 && row.gigaflops() > 1.05 * roof;
  // Their f64 rate is not measured, so there is no share to give.
  if (passes_the_cores && row.cost.arithmetic == DType::f64)
    return Verdict{Bound::arithmetic, 0,
                   "Bound by arithmetic, on tensor cores, which pass the f64 roof."};
  if (passes_the_cores) roof = peaks.tensor_gigaflops;
  const double of_memory = row.gigabytes_per_second() / peaks.gigabytes_per_second;
  const double of_arithmetic = row.gigaflops() / roof;
  Verdict verdict{of_memory >= of_arithmetic ? Bound::memory : Bound::arithmetic,
                  std::max(of_memory, of_arithmetic)};
  const char* remark = verdict.share > 1.05 ? " Its data partly stays in the cache."
                       : verdict.share < 0.3
                           ? " Waiting, or work beyond the least needed, takes the rest."
                           : "";
  verdict.sentence = fmt::format(
      "Bound by {}, at {:.{}f}% of the {}roof.{}", name_of(verdict.bound), 100 * verdict.share,
      verdict.share < 0.1 ? 1 : 0,
      passes_the_cores && verdict.bound == Bound::arithmetic ? "tensor cores' " : "", remark);
  return verdict;
}

render::LineChart roofline_of(const Peaks& peaks, std::span<const Timing> rows) {
  render::LineChart chart{.x = {"operations for each byte moved", true}, .y = {"GFLOP/s", true}};
  double least = 0.25;
  double most =
      4 * std::max(peaks.tensor_gigaflops, peaks.f32_gigaflops) / peaks.gigabytes_per_second;
  for (const Timing& row : rows) {
    if (row.cost.bytes <= 0 || row.cost.flops <= 0 || row.ms <= 0) continue;
    const double intensity = row.cost.flops / row.cost.bytes;
    chart.marks.push_back({row.name, {role_of(row.activity)}, {intensity, row.gigaflops()}});
    least = std::min(least, intensity / 2);
    most = std::max(most, intensity * 2);
  }
  for (const auto& [name, role, roof] : {std::tuple{"f64", &Palette::quiet, peaks.f64_gigaflops},
                                         {"tensor cores", &Palette::error, peaks.tensor_gigaflops},
                                         {"f32", &Palette::accent, peaks.f32_gigaflops}}) {
    if (roof <= 0) continue;
    const double ridge = roof / peaks.gigabytes_per_second;
    const double start = std::min(least, ridge);
    chart.curves.push_back(
        {name,
         {role},
         {{start, start * peaks.gigabytes_per_second}, {ridge, roof}, {most, roof}},
         false});
  }
  return chart;
}

render::PaletteRole role_of(Activity activity) {
  if (activity == Activity::cpu) return &Palette::cpu;
  return activity == Activity::kernel ? &Palette::gpu : &Palette::transfer;
}

}  // namespace warplight::instruments
