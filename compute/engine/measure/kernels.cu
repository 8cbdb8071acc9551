#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/engine/measure/kernels.hpp"

WARPLIGHT_FOLD(warplight::engine::TallySamples);
