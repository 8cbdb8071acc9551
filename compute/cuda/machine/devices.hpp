#pragma once

#include <memory>

#include "compute/core/device.hpp"
#include "compute/cuda/stream/queue.hpp"

namespace warplight::cuda {

/// The GPUs of this machine.
struct Inventory {
  std::vector<DeviceInfo> gpus;
  std::string problem;  ///< Why there are none, and the cure.
  std::string driver_version;
  std::string runtime_version;
};

/// Asks the driver once, and remembers.
const Inventory& inventory();

enum class Priority : std::uint8_t { normal, high };

/// A new stream on a GPU, with its own memory pool. Throws Error if there is no such GPU.
std::unique_ptr<Device> open_gpu(int ordinal, Priority priority = Priority::normal);

/// The launching side of a device from open_gpu. Makes its GPU current on this thread.
Queue& queue_of(Device& device);

/// What this process holds on one GPU, pooled blocks included.
struct MemoryUse {
  std::size_t bytes = 0;
  std::uint64_t allocations = 0;  ///< How often the driver has been asked, since the start.
};

MemoryUse memory_use(int ordinal);

/// Caps what this process holds on each GPU. It starts at WARPLIGHT_GPU_MEMORY_MB, or unlimited.
void set_memory_budget(std::size_t bytes);
std::size_t memory_budget();

}  // namespace warplight::cuda
