#include "compute/core/value/yuv.hpp"
#include "compute/cuda/dispatch/kernels.cuh"

WARPLIGHT_GRID(warplight::YuvToRgb<std::uint8_t>);
WARPLIGHT_GRID(warplight::YuvToRgb<std::uint16_t>);
