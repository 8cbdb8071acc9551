#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/drawing/within/kernels.hpp"

WARPLIGHT_GRID(warplight::ops::MixLayers);
