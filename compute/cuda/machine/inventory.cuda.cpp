#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/cuda/machine/diagnosis.hpp"
#include "compute/cuda/stream/status.hpp"

namespace warplight::cuda {
namespace {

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

/// The capability of an older GeForce card, whose limits WARPLIGHT_GPU_LIKE puts on this one.
std::optional<int> imitated_capability() {
  const char* setting = std::getenv("WARPLIGHT_GPU_LIKE");
  if (setting == nullptr) return std::nullopt;
  if (setting == std::string_view("7.5")) return 75;
  if (setting == std::string_view("8.6")) return 86;
  throw UsageError("WARPLIGHT_GPU_LIKE must be 7.5 or 8.6, not \"{}\"", setting);
}

DeviceInfo describe_gpu(int ordinal) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "asking about the GPU");
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, ordinal), "asking about the GPU");
    return static_cast<double>(value);
  };
  const int own = properties.major * 10 + properties.minor;
  const int capability = std::min(own, imitated_capability().value_or(own));
  const std::string_view name = properties.name;
  const double gigacycles = attribute(cudaDevAttrClockRate) * 1e-6 * properties.multiProcessorCount;
  // The smaller chips of capability 7.5 run tensor instructions on their ordinary cores, slowly,
  // and only their names tell. Memory moves data on both edges of its clock, and a multiply-add is
  // two operations.
  return {.ordinal = ordinal,
          .name = properties.name,
          .compute_capability = capability,
          .multiprocessors = properties.multiProcessorCount,
          .memory_bytes = properties.totalGlobalMem,
          .l2_bytes = static_cast<std::size_t>(properties.l2CacheSize),
          .peak_gigabytes_per_second = 2 * attribute(cudaDevAttrMemoryClockRate) * 1e-6 *
                                       attribute(cudaDevAttrGlobalMemoryBusWidth) / 8,
          .peak_f32_gigaflops = 2 * gigacycles * lanes_of(capability).f32,
          .peak_f64_gigaflops = 2 * gigacycles * lanes_of(capability).f64,
          .shared_bytes = capability == own ? static_cast<int>(properties.sharedMemPerBlockOptin)
                          : capability < 80 ? 64 << 10
                                            : 99 << 10,
          .has_tensor_cores = capability >= 80 || name.find("RTX") != std::string_view::npos ||
                              name.starts_with("Tesla")};
}

MachineFacts::Start start_from(cudaError_t status) {
  switch (status) {
    case cudaSuccess: return MachineFacts::Start::started;
    case cudaErrorNoDevice: return MachineFacts::Start::no_card;
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice: return MachineFacts::Start::mixed_driver;
    default: return MachineFacts::Start::failed;
  }
}

Inventory ask_driver() {
  const MachineFacts facts = gather_facts();
  Inventory found{
      .driver_version = facts.driver_version > 0 ? version_text(facts.driver_version) : "",
      .runtime_version = version_text(facts.runtime_version)};
  for (int ordinal = 0; ordinal < std::ssize(facts.cards); ++ordinal) {
    if (!diagnose_card(facts.cards[ordinal], facts)) found.gpus.push_back(describe_gpu(ordinal));
  }
  if (found.gpus.empty()) found.problem = reason_for_no_gpu(facts);
  return found;
}

}  // namespace

MachineFacts gather_facts() {
  MachineFacts facts{.machine = read_machine(),
                     .runtime_version = CUDART_VERSION,
                     .architectures = split(WARPLIGHT_ARCHITECTURES, ',')};
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  // The toolkit has a stand-in for the driver's library, which serves only to link against.
  if (status != cudaErrorStubLibrary)
    static_cast<void>(cudaDriverGetVersion(&facts.driver_version));
  facts.start = start_from(status);
  facts.start_error = cudaGetErrorString(status);
  for (int ordinal = 0; status == cudaSuccess && ordinal < count; ++ordinal) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal), "asking about the GPU");
    facts.cards.push_back({properties.name, properties.major * 10 + properties.minor});
  }
  return facts;
}

const Inventory& inventory() {
  static const Inventory found = ask_driver();
  return found;
}

}  // namespace warplight::cuda
