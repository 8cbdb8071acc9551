#include "compute/ops/frequency/fourier/kernel.cuh"
#include "compute/ops/frequency/transform/cells.hpp"

namespace warplight::ops::frequency {

template void launch_cells(cuda::Queue&, const Unfold<float>&, double);
template void launch_cells(cuda::Queue&, const Unfold<double>&, double);
template void launch_cells(cuda::Queue&, const Normalise<float>&, double);
template void launch_cells(cuda::Queue&, const Normalise<double>&, double);
template void launch_cells(cuda::Queue&, const CentredMagnitude&, double);

}  // namespace warplight::ops::frequency
