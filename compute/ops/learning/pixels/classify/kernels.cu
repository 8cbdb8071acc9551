#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/learning/pixels/classify/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(VoteOnPixels);
WARPLIGHT_GRID(StandardisePixels);
WARPLIGHT_EACH(WriteOdds);
WARPLIGHT_GRID(Decide);
