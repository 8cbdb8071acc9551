#include <fmt/core.h>

#include "compute/cuda/devices.hpp"
#include "compute/cuda/status.hpp"

namespace warplight::cuda {
namespace {

constexpr int kOldestCapability = 75;

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

struct Lanes {
  int f32;
  int f64;
};

/// Multiply-adds that one multiprocessor starts in a cycle.
Lanes lanes_of(int capability) {
  if (capability == 80) return {64, 32};
  if (capability < 80) return {64, 2};
  return {128, capability == 90 || capability == 100 ? 64 : 2};
}

DeviceInfo describe_gpu(int ordinal) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "asking about the GPU");
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, ordinal), "asking about the GPU");
    return static_cast<double>(value);
  };
  const int capability = properties.major * 10 + properties.minor;
  const double gigacycles = attribute(cudaDevAttrClockRate) * 1e-6 * properties.multiProcessorCount;
  // Memory moves data on both edges of its clock, and a multiply-add is two operations.
  return {.ordinal = ordinal,
          .name = properties.name,
          .compute_capability = capability,
          .multiprocessors = properties.multiProcessorCount,
          .memory_bytes = properties.totalGlobalMem,
          .l2_bytes = static_cast<std::size_t>(properties.l2CacheSize),
          .peak_gigabytes_per_second = 2 * attribute(cudaDevAttrMemoryClockRate) * 1e-6 *
                                       attribute(cudaDevAttrGlobalMemoryBusWidth) / 8,
          .peak_f32_gigaflops = 2 * gigacycles * lanes_of(capability).f32,
          .peak_f64_gigaflops = 2 * gigacycles * lanes_of(capability).f64};
}

std::string explain(cudaError_t status, const Survey& found) {
  if (found.driver_version.empty()) return "no NVIDIA driver is installed";
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format("the NVIDIA driver supports CUDA {}, but this build needs {}; update it",
                       found.driver_version, found.runtime_version);
  }
  if (status == cudaErrorNoDevice || status == cudaSuccess) {
    return "the NVIDIA driver finds no card; check nvidia-smi and CUDA_VISIBLE_DEVICES";
  }
  return fmt::format("CUDA cannot start: {}", cudaGetErrorString(status));
}

Survey ask_driver() {
  Survey found{.runtime_version = version_text(CUDART_VERSION)};
  int driver = 0;
  if (cudaDriverGetVersion(&driver) == cudaSuccess && driver > 0) {
    found.driver_version = version_text(driver);
  }
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    found.problem = explain(status, found);
    return found;
  }
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    DeviceInfo gpu = describe_gpu(ordinal);
    if (gpu.compute_capability >= kOldestCapability) {
      found.gpus.push_back(std::move(gpu));
    } else {
      found.problem = fmt::format("{} has compute capability {:.1f}, and 7.5 or later is needed",
                                  gpu.name, gpu.compute_capability / 10.0);
    }
  }
  if (!found.gpus.empty()) found.problem.clear();
  return found;
}

}  // namespace

const Survey& survey() {
  static const Survey found = ask_driver();
  return found;
}

}  // namespace warplight::cuda
