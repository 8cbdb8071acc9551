#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/common/primitives/kernels.hpp"
#include "compute/ops/measure/growth/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(Flag<IsOfClass>);
WARPLIGHT_GRID(MaskClass);
WARPLIGHT_EACH(ClaimPixel);
WARPLIGHT_EACH(GrantClaim);
