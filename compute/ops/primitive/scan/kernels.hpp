#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// Replaces each of `count` numbers by the sum of those up to and including it.
void launch_running_total(cuda::Queue& queue, std::int64_t* numbers, std::int64_t count);

/// The same from one real matrix to another, row after row.
void launch_scan(cuda::Queue& queue, const ConstView& in, const View& out);

}  // namespace warplight::ops
