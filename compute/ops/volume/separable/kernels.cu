#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/volume/separable/finishing.hpp"
#include "compute/ops/volume/separable/kernels.hpp"

using namespace warplight::ops::volume;
WARPLIGHT_GRID(AlongRows<Weigh>);
WARPLIGHT_GRID(AcrossRows<Weigh>);
WARPLIGHT_GRID(AlongRows<Average>);
WARPLIGHT_GRID(AcrossRows<Average>);
WARPLIGHT_GRID(AlongRows<Extreme<false>>);
WARPLIGHT_GRID(AcrossRows<Extreme<false>>);
WARPLIGHT_GRID(AlongRows<Extreme<true>>);
WARPLIGHT_GRID(AcrossRows<Extreme<true>>);
WARPLIGHT_GRID(AlongRows<Total>);
WARPLIGHT_GRID(AcrossRows<Total>);
WARPLIGHT_GRID(Sharpen);
WARPLIGHT_GRID(SubtractBackground);
WARPLIGHT_GRID(CutAtMean);
