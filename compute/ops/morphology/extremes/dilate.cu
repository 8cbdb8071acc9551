#include "compute/ops/morphology/extremes/extreme.cuh"
#include "compute/ops/morphology/extremes/kernels.hpp"

namespace warplight::ops {

void launch_dilate(cuda::Queue& queue, const WindowJob& job) {
  if (is_wide_window(job)) return launch_wide_extreme(queue, job, true);
  separable::launch_extreme<true>(queue, {"dilate_tuned", "dilate_and_transpose"}, job);
}

}  // namespace warplight::ops
