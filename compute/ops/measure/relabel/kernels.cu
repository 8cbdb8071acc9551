#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/measure/relabel/kernels.hpp"

WARPLIGHT_GRID(warplight::ops::LookUpObject);
