#include "compute/cuda/dispatch/kernels.cuh"
#include "render/data/raster.hpp"

using namespace warplight::render;
WARPLIGHT_GRID(Resample<Reader<std::uint8_t>>);
WARPLIGHT_GRID(Resample<Reader<std::uint16_t>>);
WARPLIGHT_GRID(Resample<Reader<float>>);
WARPLIGHT_GRID(Resample<Reader<void>>);
WARPLIGHT_GRID(Scatter);
WARPLIGHT_GRID(PaintSquares);
