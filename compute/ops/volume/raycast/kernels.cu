#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/volume/raycast/kernels.hpp"

using namespace warplight::ops::volume;
WARPLIGHT_GRID(CastRay<FromMemory>);
WARPLIGHT_GRID(CastRay<FromTexture>);
