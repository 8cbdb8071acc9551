#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/morphology/fill_holes/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_GRID(PaintHoles<std::uint8_t>);
WARPLIGHT_GRID(PaintHoles<std::uint16_t>);
WARPLIGHT_GRID(PaintHoles<std::int32_t>);
WARPLIGHT_GRID(PaintHoles<float>);
WARPLIGHT_GRID(PaintHoles<double>);
WARPLIGHT_CELLS(FindOwners);
WARPLIGHT_CELLS(PaintOwners);
