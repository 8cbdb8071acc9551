#include "compute/ops/morphology/extremes/extreme.cuh"
#include "compute/ops/morphology/extremes/kernels.hpp"

namespace warplight::ops {

void launch_erode(cuda::Queue& queue, const WindowJob& job) {
  if (is_wide_window(job)) return launch_wide_extreme(queue, job, false);
  separable::launch_extreme<false>(queue, {"erode_tuned", "erode_and_transpose"}, job);
}

}  // namespace warplight::ops
