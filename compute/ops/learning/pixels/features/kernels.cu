#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/learning/pixels/features/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_GRID(ReadChannel);
WARPLIGHT_GRID(MultiplySlopes<false>);
WARPLIGHT_GRID(MultiplySlopes<true>);
WARPLIGHT_GRID(DescribePixel<false>);
WARPLIGHT_GRID(DescribePixel<true>);
WARPLIGHT_GRID(InterleaveFeatures);
