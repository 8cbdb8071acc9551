#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight {
class Call;
}

namespace warplight::ops {

/// The whole of `sort` on a matrix, wherever the call runs.
void sort_all_elements(Call& call);

// These put the elements of a real matrix in ascending order, with NaN last.
void sort_ascending(const Call& call, const ConstView& in, const View& out);
void launch_sort(cuda::Queue& queue, const ConstView& in, const View& out);

void launch_reverse(cuda::Queue& queue, const View& array);

}  // namespace warplight::ops
