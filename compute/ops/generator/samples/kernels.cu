#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/generator/samples/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_CELLS(DrawBlobs);
WARPLIGHT_EACH(DrawEdge);
