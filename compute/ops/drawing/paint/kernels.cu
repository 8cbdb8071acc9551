#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/drawing/paint/kernels.hpp"

WARPLIGHT_EACH(warplight::ops::PaintRow);
