#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/frequency/fourier/cells.hpp"

using namespace warplight::ops::frequency;
WARPLIGHT_GRID(TakeChannel);
WARPLIGHT_GRID(PutChannel);
