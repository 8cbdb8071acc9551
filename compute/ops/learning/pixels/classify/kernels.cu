#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/learning/pixels/classify/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(VoteOnPixels<1>);
WARPLIGHT_GRID(StandardisePixels);
WARPLIGHT_EACH(WriteOdds);
WARPLIGHT_GRID(Decide);
