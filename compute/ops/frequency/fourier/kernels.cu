#include "compute/ops/frequency/fourier/kernel.cuh"

namespace warplight::ops::frequency {

template void launch_cells(cuda::Queue&, const TakeChannel&, double);
template void launch_cells(cuda::Queue&, const PutChannel&, double);

}  // namespace warplight::ops::frequency
