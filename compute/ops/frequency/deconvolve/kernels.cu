#include "compute/ops/frequency/deconvolve/cells.hpp"
#include "compute/ops/frequency/fourier/kernel.cuh"

namespace warplight::ops::frequency {

template void launch_cells(cuda::Queue&, const PlaceSpread&, double);
template void launch_cells(cuda::Queue&, const Convolve&, double);
template void launch_cells(cuda::Queue&, const PadEstimate&, double);
template void launch_cells(cuda::Queue&, const PadRatio&, double);
template void launch_cells(cuda::Queue&, const Correct&, double);

}  // namespace warplight::ops::frequency
