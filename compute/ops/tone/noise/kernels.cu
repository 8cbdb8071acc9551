#include "compute/ops/tone/noise/function.hpp"
#include "compute/ops/tone/pointwise/kernel.cuh"

namespace warplight::ops::tone {

template void launch_pointwise(cuda::Queue&, const char*, const Pointwise&, const AddNoise&);

}  // namespace warplight::ops::tone
