#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/simulation/montecarlo/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_FOLD(CountHits<float>);
WARPLIGHT_FOLD(CountHits<double>);
WARPLIGHT_GRID(PaintBoard);
WARPLIGHT_EACH(DrawPoints);
