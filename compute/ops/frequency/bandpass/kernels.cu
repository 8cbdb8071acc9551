#include "compute/ops/frequency/bandpass/cells.hpp"
#include "compute/ops/frequency/fourier/kernel.cuh"

namespace warplight::ops::frequency {

template void launch_cells(cuda::Queue&, const PassBand&, double);

}  // namespace warplight::ops::frequency
