#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/frequency/deconvolve/cells.hpp"

using namespace warplight::ops::frequency;
WARPLIGHT_GRID(PlaceSpread);
WARPLIGHT_GRID(Convolve);
WARPLIGHT_GRID(PadEstimate);
WARPLIGHT_GRID(PadRatio);
WARPLIGHT_GRID(Correct);
