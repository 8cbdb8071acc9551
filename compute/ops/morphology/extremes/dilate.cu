#include "compute/ops/morphology/extremes/extreme.cuh"
#include "compute/ops/morphology/extremes/kernels.hpp"

namespace warplight::ops {

void launch_dilate(cuda::Queue& queue, const WindowJob& job) {
  separable::launch_extreme<true>(queue, {"dilate_tuned", "dilate_and_transpose"}, job);
}

}  // namespace warplight::ops
