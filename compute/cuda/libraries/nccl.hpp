#pragma once

#include "compute/core/device.hpp"

namespace warplight::cuda {

/// Asking loads the library.
bool has_nccl();

/// NCCL's collectives over some GPUs of this process. Each takes one buffer for each GPU, works in
/// place, and is queued on the GPUs' own streams.
class Collectives {
 public:
  virtual ~Collectives() = default;

  /// From the first to the others.
  virtual void broadcast(std::span<std::byte* const> buffers, std::size_t bytes) = 0;
  /// Adds up `count` 64-bit integers.
  virtual void all_reduce(std::span<std::byte* const> buffers, std::size_t count) = 0;
  /// Each buffer has a slot of `bytes` for each GPU, and has filled its own.
  virtual void all_gather(std::span<std::byte* const> buffers, std::size_t bytes) = 0;
};

/// For different GPUs. Setting NCCL up takes about a second, so the first of them keeps it.
Collectives& nccl_over(std::span<Device* const> gpus);

}  // namespace warplight::cuda
