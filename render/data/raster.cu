#include "render/data/cellwise.cuh"
#include "render/data/raster.hpp"

namespace warplight::render {

template void launch_cellwise(cuda::Queue&, int, int, const Resample<Reader<std::uint8_t>>&);
template void launch_cellwise(cuda::Queue&, int, int, const Resample<Reader<std::uint16_t>>&);
template void launch_cellwise(cuda::Queue&, int, int, const Resample<Reader<float>>&);
template void launch_cellwise(cuda::Queue&, int, int, const Resample<Reader<void>>&);
template void launch_cellwise(cuda::Queue&, int, int, const Scatter&);
template void launch_cellwise(cuda::Queue&, int, int, const PaintSquares&);

}  // namespace warplight::render
