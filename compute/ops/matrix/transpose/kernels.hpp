#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

// `out` is as wide as `in` is high. The first three take matrices, and the last also images.
void launch_transpose_naive(cuda::Queue& queue, const ConstView& in, const View& out);
void launch_transpose_shared(cuda::Queue& queue, const ConstView& in, const View& out);
void launch_transpose_padded(cuda::Queue& queue, const ConstView& in, const View& out);
void launch_transpose_tuned(cuda::Queue& queue, const ConstView& in, const View& out);

}  // namespace warplight::ops
