#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/solver/eigs/kernels.hpp"

using namespace warplight::ops::solver;
WARPLIGHT_FOLD(BoundSpectrum);
WARPLIGHT_CELLS(ScatterBlock);
WARPLIGHT_CELLS(MultiplyBlock);
WARPLIGHT_CELLS(TurnBlock);
WARPLIGHT_FOLD(MultiplyColumns);
WARPLIGHT_FOLD(MeasureMisfit);
