#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/common/primitives/kernels.hpp"
#include "compute/ops/measure/regions/outline.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(Flag<IsOnRim>);
WARPLIGHT_EACH(ListRim);
WARPLIGHT_EACH(CountSteps);
WARPLIGHT_EACH(CountHull);
