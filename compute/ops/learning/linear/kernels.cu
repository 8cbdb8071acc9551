#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/learning/linear/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_FOLD(FindViolations);
