#include <atomic>

#include "compute/core/memory/host_memory.hpp"
#include "compute/cuda/machine/devices.hpp"

namespace warplight::cuda {
namespace {

std::atomic<std::size_t>& budget() {
  static std::atomic<std::size_t> bytes = budget_from_environment("WARPLIGHT_GPU_MEMORY_MB");
  return bytes;
}

}  // namespace

void set_memory_budget(std::size_t bytes) { budget() = bytes; }
std::size_t memory_budget() { return budget(); }

}  // namespace warplight::cuda
