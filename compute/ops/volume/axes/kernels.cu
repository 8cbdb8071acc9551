#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/volume/axes/kernels.hpp"

WARPLIGHT_GRID(warplight::ops::volume::Project);
