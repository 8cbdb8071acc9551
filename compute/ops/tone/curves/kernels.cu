#include "compute/ops/tone/curves/functions.hpp"
#include "compute/ops/tone/pointwise/kernel.cuh"

namespace warplight::ops::tone {

template void launch_pointwise(cuda::Queue&, const char*, const Pointwise&, const Levels&);
template void launch_pointwise(cuda::Queue&, const char*, const Pointwise&, const Transfer&);
template void launch_pointwise(cuda::Queue&, const char*, const Pointwise&, const ToneMap&);

}  // namespace warplight::ops::tone
