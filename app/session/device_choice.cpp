#include "app/session/device_choice.hpp"

#include <charconv>
#include <fstream>

#include "compute/core/error.hpp"
#include "compute/core/parallel.hpp"
#include "compute/cuda/devices.hpp"

namespace warplight::session {

DeviceChoice parse_device(std::string_view text) {
  using enum DeviceChoice::Mode;
  if (text == "auto") return {automatic};
  if (text == "cpu") return {cpu};
  if (text == "gpu" || (text == "gpu:all" && cuda::survey().gpus.size() < 2)) return {gpu};
  if (text.starts_with("gpu:")) {
    int ordinal = -1;
    const auto [end, error] = std::from_chars(text.begin() + 4, text.end(), ordinal);
    if (ordinal >= 0 && end == text.end()) return {gpu, ordinal};
    if (text == "gpu:all" || (ordinal >= 0 && *end == ',')) {
      throw UsageError("--device {}: work runs on one GPU at a time; choose gpu:N", text);
    }
  }
  throw UsageError("--device must be auto, cpu, gpu or gpu:N, not \"{}\"", text);
}

std::string OpenDevice::id() const {
  return gpu ? fmt::format("gpu:{}", gpu->info().ordinal) : "cpu";
}

std::string OpenDevice::title() const {
  return gpu ? gpu->info().name
             : fmt::format("CPU, {} thread{}", thread_count(), thread_count() == 1 ? "" : "s");
}

OpenDevice open_device(const DeviceChoice& choice) {
  if (choice.mode == DeviceChoice::Mode::cpu) return {};
  const bool insists = choice.mode == DeviceChoice::Mode::gpu;
  const cuda::Survey& survey = cuda::survey();
  if (survey.gpus.empty() && !insists) return {.problem = survey.problem};
  try {
    const int first = survey.gpus.empty() ? 0 : survey.gpus.front().ordinal;
    return {cuda::open_gpu(choice.ordinal.value_or(first)), insists};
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
