#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/time/flow/kernels.hpp"

using namespace warplight::ops::series;
WARPLIGHT_GRID(Brightness);
WARPLIGHT_GRID(HalveBrightness);
WARPLIGHT_GRID(DoubleShifts);
WARPLIGHT_GRID(SetUpEquations);
WARPLIGHT_GRID(SumAlongRows);
WARPLIGHT_GRID(SolveShifts);
WARPLIGHT_GRID(ShowShifts);
