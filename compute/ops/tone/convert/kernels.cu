#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/tone/convert/kernels.hpp"

using namespace warplight::ops::tone;
WARPLIGHT_GRID(LeaveProfile);
