#include <fmt/format.h>

#include "app/instruments/profile.hpp"
#include "compute/core/text/text.hpp"
#include "compute/cuda/machine/condition.hpp"
#include "compute/cuda/machine/devices.hpp"

namespace warplight::instruments {
namespace {

std::string size_in_bytes(auto bytes) { return bytes_text(static_cast<double>(bytes)); }

[[maybe_unused]] void add_sensors(Table& page, const cuda::Sensors& now) {
  const auto reading = [&](const char* name, const auto& value, const auto& text) {
    if (value) page.rows.push_back({name, text(*value)});
  };
  const auto in = [](const char* unit) {
    return [=](unsigned value) { return fmt::format("{}{}", value, unit); };
  };
  if (!now.problem.empty()) page.rows.push_back({"Sensors", now.problem});
  reading("Core clock", now.core_megahertz, in(" MHz"));
  reading("Memory clock", now.memory_megahertz, in(" MHz"));
  reading("Temperature", now.celsius, in(" °C"));
  reading("Power", now.milliwatts, [&](unsigned milliwatts) {
    return fmt::format(
        "{} W{}", milliwatts / 1000,
        now.most_milliwatts ? fmt::format(" of {} W", *now.most_milliwatts / 1000) : "");
  });
  reading("Busy", now.busy_percent, in("% of the time"));
  reading("Memory in use, by all programs", now.used_bytes,
          [](std::size_t bytes) { return size_in_bytes(bytes); });
}

[[maybe_unused]] void add_gpu(Table& page, const DeviceInfo& gpu, const cuda::Limits& limits) {
  page.rows.insert(
      page.rows.end(),
      {{"Compute capability", fmt::format("{:.1f}", gpu.compute_capability / 10.0)},
       {"It enables", list_text(features_of(gpu.compute_capability), "and")},
       {"CUDA", fmt::format("driver {}, runtime {}", cuda::inventory().driver_version,
                            cuda::inventory().runtime_version)},
       {"Memory",
        fmt::format("{} on a {}-bit bus, {} error correction", size_in_bytes(gpu.memory_bytes),
                    limits.memory_bus_bits, limits.corrects_memory ? "with" : "without")},
       {"L2 cache", size_in_bytes(gpu.l2_bytes)},
       {"Multiprocessors",
        fmt::format("{}, each with {} threads and {} registers", gpu.multiprocessors,
                    limits.threads_per_multiprocessor, limits.registers_per_multiprocessor)},
       {"Largest block", fmt::format("{} threads and {} of shared memory", limits.threads_per_block,
                                     size_in_bytes(limits.shared_bytes_per_block))},
       {"Constant memory", size_in_bytes(limits.constant_bytes)},
       {"Largest texture", fmt::format("{}×{}", limits.texture_size[0], limits.texture_size[1])},
       {"Copy engines", std::to_string(limits.copy_engines)},
       {"Watchdog", limits.has_watchdog ? "Stops a kernel after a few seconds" : "None"},
       {"Nominal peaks", fmt::format("{:.0f} GB/s; {:.0f} GFLOP/s in f32, {:.0f} in f64",
                                     gpu.peak_gigabytes_per_second, gpu.peak_f32_gigaflops,
                                     gpu.peak_f64_gigaflops)}});
}

}  // namespace

std::vector<std::string> features_of(int compute_capability) {
  std::vector<std::string> features = {"f16 tensor cores"};
  if (compute_capability >= 80)
    features = {"f16, bf16 and tf32 tensor cores", "asynchronous copies to shared memory"};
  if (compute_capability >= 90)
    features.insert(features.end(), {"clusters of blocks", "the tensor memory accelerator"});
  if (compute_capability == 90) features.emplace_back("wgmma");
  return features;
}

Table device_page(const DeviceInfo* gpu, const std::optional<Peaks>& peaks) {
  const std::string& problem = cuda::inventory().problem;
  Table page{{},
             "<<",
             {{"GPU", gpu != nullptr    ? gpu->name
                      : problem.empty() ? "Not in use"
                                        : "None: " + problem}}};
  if constexpr (kBuiltWithCuda) {
    if (gpu != nullptr) {
      add_sensors(page, cuda::read_sensors(gpu->ordinal));
      add_gpu(page, *gpu, cuda::limits_of(gpu->ordinal));
    }
  }
  if (peaks) {
    page.rows.push_back(
        {peaks->of_gpu ? "Measured peaks" : "Measured peaks of the CPU",
         fmt::format("{:.0f} GB/s; {:.0f} GFLOP/s in f32, {:.0f} in f64{}",
                     peaks->gigabytes_per_second, peaks->f32_gigaflops, peaks->f64_gigaflops,
                     peaks->tensor_gigaflops > 0
                         ? fmt::format(", {:.0f} in bf16", peaks->tensor_gigaflops)
                         : "")});
  }
  page.rows.push_back({"CPU", title_of(nullptr)});
  return page;
}

}  // namespace warplight::instruments
