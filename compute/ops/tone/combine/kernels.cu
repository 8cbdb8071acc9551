#include "compute/ops/tone/combine/functions.hpp"
#include "compute/ops/tone/pointwise/kernel.cuh"

namespace warplight::ops::tone {

template void launch_pointwise(cuda::Queue&, const char*, const Pointwise&, const Arithmetic&);
template void launch_pointwise(cuda::Queue&, const char*, const Pointwise&, const Blend&);

}  // namespace warplight::ops::tone
