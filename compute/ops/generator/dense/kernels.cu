#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/generator/dense/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_GRID(MatrixFormula);
