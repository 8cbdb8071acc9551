#pragma once

// More about one GPU than running work on it needs. This exists only in a build with CUDA.

#include <array>
#include <cstddef>
#include <optional>
#include <string>

namespace warplight::cuda {

struct Limits {
  int threads_per_block = 0;
  int threads_per_multiprocessor = 0;
  int registers_per_multiprocessor = 0;
  int shared_bytes_per_block = 0;
  int constant_bytes = 0;
  std::array<int, 2> texture_size = {};
  int memory_bus_bits = 0;
  int copy_engines = 0;
  bool has_watchdog = false;
  bool corrects_memory = false;
};

Limits limits_of(int ordinal);

/// What NVML reads at this moment. Not every card has every sensor.
struct Sensors {
  std::string problem;  ///< Why there are none.
  std::optional<unsigned> core_megahertz;
  std::optional<unsigned> memory_megahertz;
  std::optional<unsigned> celsius;
  std::optional<unsigned> milliwatts;
  std::optional<unsigned> most_milliwatts;
  std::optional<unsigned> busy_percent;
  std::optional<std::size_t> used_bytes;  ///< By all programs.
};

Sensors read_sensors(int ordinal);

}  // namespace warplight::cuda
