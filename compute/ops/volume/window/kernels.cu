#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/volume/window/kernels.hpp"

using namespace warplight::ops::volume;
WARPLIGHT_GRID(Pad);
WARPLIGHT_GRID(EachWindow<WeightedSum>);
WARPLIGHT_GRID(EachWindow<Gradient>);
WARPLIGHT_GRID(EachWindow<SmallMedian<1>>);
WARPLIGHT_GRID(EachWindow<SmallMedian<3>>);
WARPLIGHT_GRID(EachWindow<MedianByBits>);
WARPLIGHT_GRID(EachWindow<WeightedMean>);
