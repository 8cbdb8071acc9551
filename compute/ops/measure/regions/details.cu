#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/common/primitives/kernels.hpp"
#include "compute/ops/measure/regions/outline.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(ListRimBits);
WARPLIGHT_EACH(Flag<StartsRow>);
WARPLIGHT_EACH(RowEnds);
WARPLIGHT_EACH(ListRim);
WARPLIGHT_EACH(CountSteps);
WARPLIGHT_EACH(CountHull);
