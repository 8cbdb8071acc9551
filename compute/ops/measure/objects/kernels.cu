#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/measure/objects/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_FOLD(ScanObjects);
WARPLIGHT_CELLS(WriteKeys);
