#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

void transpose_with_cusparse(cuda::Queue& queue, const ConstCsrView& in, const CsrView& out);

}  // namespace warplight::ops
