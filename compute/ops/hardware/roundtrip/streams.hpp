#pragma once

#include <memory>
#include <span>

#include "compute/core/timing/report.hpp"
#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// Host memory that the operating system may not move, so the GPU can reach it by itself.
std::shared_ptr<float[]> pinned_floats(std::size_t count);

struct Journey {
  std::span<const float> from;
  std::span<float> to;
  int streams = 1;
  int degree = 0;
};

/// Sends the numbers to the GPU, works on them and fetches them back, one part on each stream.
/// Returns a row for each copy, launch and kernel, in the order of their ends.
std::vector<Timing> travel(cuda::Queue& queue, const Journey& journey);

}  // namespace warplight::ops
