#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

void launch_collatz(cuda::Queue& queue, std::uint64_t first, const View& lengths);

}  // namespace warplight::ops
