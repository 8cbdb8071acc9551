#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/filter/canny/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_GRID(FindBrightness<std::uint8_t>);
WARPLIGHT_GRID(FindBrightness<std::uint16_t>);
WARPLIGHT_GRID(FindBrightness<float>);
WARPLIGHT_GRID(FindGradientSizes);
WARPLIGHT_GRID(FindCrests);
WARPLIGHT_GRID(FindStrongChains);
