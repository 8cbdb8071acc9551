#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight {
class Call;
}

namespace warplight::ops {

/// The sum of an i32 matrix of counts that lies where the call works. Finding it is not timed.
double total_of(Call& call, const ConstView& counts);

unsigned long long total_on_gpu(cuda::Queue& queue, const ConstView& counts);

}  // namespace warplight::ops
