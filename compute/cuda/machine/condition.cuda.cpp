#include "compute/cuda/machine/condition.hpp"

#include "compute/core/error.hpp"
#include "compute/cuda/libraries/library.hpp"
#include "compute/cuda/stream/status.hpp"

namespace warplight::cuda {
namespace {

/// NVML comes with the driver, and its header does not. Each function returns 0 if all is well.
struct Nvml {
  using Handle = struct NvmlCard*;
  struct Busy {
    unsigned cores;
    unsigned memory;
  };
  struct Memory {
    unsigned long long total;
    unsigned long long free;
    unsigned long long used;
  };
  static constexpr int kCoreClock = 1;
  static constexpr int kMemoryClock = 2;

  Library library{"NVML", "nvidia-ml", 1};
  int status = library.find<int()>("nvmlInit_v2")();

  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    return library.find<int(Arguments...)>(name)(arguments...) == 0;
  }

  template <class T, class... Arguments>
  std::optional<T> read(const char* name, Arguments... arguments) const {
    T value{};
    return call(name, arguments..., &value) ? std::optional(value) : std::nullopt;
  }
};

}  // namespace

Limits limits_of(int ordinal) {
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, ordinal), "asking about the GPU");
    return value;
  };
  return {.threads_per_block = attribute(cudaDevAttrMaxThreadsPerBlock),
          .threads_per_multiprocessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
          .registers_per_multiprocessor = attribute(cudaDevAttrMaxRegistersPerMultiprocessor),
          .shared_bytes_per_block = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
          .constant_bytes = attribute(cudaDevAttrTotalConstantMemory),
          .texture_size = {attribute(cudaDevAttrMaxTexture2DLinearWidth),
                           attribute(cudaDevAttrMaxTexture2DLinearHeight)},
          .memory_bus_bits = attribute(cudaDevAttrGlobalMemoryBusWidth),
          .copy_engines = attribute(cudaDevAttrAsyncEngineCount),
          .has_watchdog = attribute(cudaDevAttrKernelExecTimeout) != 0,
          .corrects_memory = attribute(cudaDevAttrEccEnabled) != 0};
}

Sensors read_sensors(int ordinal) {
  static const bool is_installed = Library::exists("nvidia-ml", 1);
  if (!is_installed) return {.problem = "NVML is not installed; it comes with the NVIDIA driver"};
  static const Nvml nvml;
  // NVML numbers the cards in its own order.
  std::array<char, 32> bus{};
  check(cudaDeviceGetPCIBusId(bus.data(), bus.size(), ordinal), "asking about the GPU");
  const auto card = nvml.read<Nvml::Handle>("nvmlDeviceGetHandleByPciBusId_v2", bus.data());
  if (nvml.status != 0 || !card) return {.problem = "NVML does not see this GPU"};
  const auto busy = nvml.read<Nvml::Busy>("nvmlDeviceGetUtilizationRates", *card);
  const auto memory = nvml.read<Nvml::Memory>("nvmlDeviceGetMemoryInfo", *card);
  return {
      .core_megahertz = nvml.read<unsigned>("nvmlDeviceGetClockInfo", *card, Nvml::kCoreClock),
      .memory_megahertz = nvml.read<unsigned>("nvmlDeviceGetClockInfo", *card, Nvml::kMemoryClock),
      .celsius = nvml.read<unsigned>("nvmlDeviceGetTemperature", *card, 0),
      .milliwatts = nvml.read<unsigned>("nvmlDeviceGetPowerUsage", *card),
      .most_milliwatts = nvml.read<unsigned>("nvmlDeviceGetEnforcedPowerLimit", *card),
      .busy_percent = busy ? std::optional(busy->cores) : std::nullopt,
      .used_bytes = memory ? std::optional<std::size_t>(memory->used) : std::nullopt};
}

}  // namespace warplight::cuda
