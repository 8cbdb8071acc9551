#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/frequency/transform/cells.hpp"

using namespace warplight::ops::frequency;
WARPLIGHT_GRID(Unfold<float>);
WARPLIGHT_GRID(Unfold<double>);
WARPLIGHT_GRID(Normalise<float>);
WARPLIGHT_GRID(Normalise<double>);
WARPLIGHT_GRID(CentredMagnitude);
