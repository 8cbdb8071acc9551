#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/frequency/bandpass/cells.hpp"

using namespace warplight::ops::frequency;
WARPLIGHT_GRID(PassBand);
