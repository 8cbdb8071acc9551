#include <atomic>
#include <cstdlib>
#include <limits>

#include "compute/core/error.hpp"
#include "compute/core/text.hpp"
#include "compute/cuda/devices.hpp"

namespace warplight::cuda {
namespace {

std::size_t budget_from_environment() {
  const char* text = std::getenv("WARPLIGHT_GPU_MEMORY_MB");
  if (text == nullptr || *text == '\0') return std::numeric_limits<std::size_t>::max();
  const std::optional<double> megabytes = parse_number(text);
  if (!megabytes || !(*megabytes >= 0 && *megabytes < 1e12)) {
    throw UsageError("WARPLIGHT_GPU_MEMORY_MB must be a number of megabytes, not \"{}\"", text);
  }
  return static_cast<std::size_t>(*megabytes * 1e6);
}

std::atomic<std::size_t>& budget() {
  static std::atomic<std::size_t> bytes = budget_from_environment();
  return bytes;
}

}  // namespace

void set_memory_budget(std::size_t bytes) { budget() = bytes; }
std::size_t memory_budget() { return budget(); }

}  // namespace warplight::cuda
