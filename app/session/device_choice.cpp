#include "app/session/device_choice.hpp"

#include <fstream>

#include "app/session/flag_values.hpp"
#include "compute/core/error.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/cuda/machine/devices.hpp"

namespace warplight::session {

DeviceChoice parse_device(std::string_view text) {
  using enum DeviceChoice::Mode;
  if (text == "auto") return {automatic};
  if (text == "cpu") return {cpu};
  DeviceChoice choice{gpu};
  if (text == "gpu:all") {
    for (const DeviceInfo& found : cuda::inventory().gpus) choice.ordinals.push_back(found.ordinal);
  }
  if (text == "gpu" || text == "gpu:all") return choice;
  return {gpu, parse_gpu_list(text)};
}

std::string OpenDevice::id() const {
  if (!gpu) return "cpu";
  std::string text = fmt::format("gpu:{}", gpu->info().ordinal);
  for (const auto& partner : gpu->partners()) text += fmt::format(",{}", partner->info().ordinal);
  return text;
}

std::string OpenDevice::title() const {
  if (gpu && gpu->info().partners > 0)
    return fmt::format("{} and {} more", gpu->info().name, gpu->info().partners);
  return gpu ? gpu->info().name
             : fmt::format("CPU, {} thread{}", thread_count(), thread_count() == 1 ? "" : "s");
}

OpenDevice open_device(const DeviceChoice& choice) {
  if (choice.mode == DeviceChoice::Mode::cpu) return {};
  const bool insists = choice.mode == DeviceChoice::Mode::gpu;
  const cuda::Inventory& inventory = cuda::inventory();
  if (inventory.gpus.empty() && !insists) return {.problem = inventory.problem};
  try {
    const int first = inventory.gpus.empty() ? 0 : inventory.gpus.front().ordinal;
    std::unique_ptr<Device> gpu =
        cuda::open_gpu(choice.ordinals.empty() ? first : choice.ordinals.front());
    for (std::size_t i = 1; i < choice.ordinals.size(); ++i)
      gpu->add_partner(cuda::open_gpu(choice.ordinals[i]));
    return {std::move(gpu), insists};
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    if (insists) throw;
    return {.problem = error.what()};
  }
}

std::string processor_name() {
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);) {
    if (line.starts_with("model name"))
      return line.substr(std::min(line.find(':'), line.size() - 2) + 2);
  }
  return "CPU";
}

}  // namespace warplight::session
