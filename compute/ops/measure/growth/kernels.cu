#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/common/primitives/kernels.hpp"
#include "compute/ops/measure/growth/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(Flag<IsOfClass>);
WARPLIGHT_GRID(MaskClass);
WARPLIGHT_GRID(MaskCores);
WARPLIGHT_EACH(CountCores);
WARPLIGHT_EACH(Flag<IsInNeck>);
WARPLIGHT_GRID(MaskSeeds);
WARPLIGHT_EACH(ClaimPixel);
WARPLIGHT_EACH(GrantClaim);
WARPLIGHT_EACH(MaskUnclaimed);
WARPLIGHT_EACH(ClaimTail);
WARPLIGHT_EACH(GrantTail);
