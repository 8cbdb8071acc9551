#include "render/data/cellwise.cuh"

namespace warplight::render {

template void launch_cellwise(cuda::Queue&, int, int, const Halve<Reader<std::uint8_t>>&);
template void launch_cellwise(cuda::Queue&, int, int, const Halve<Reader<std::uint16_t>>&);
template void launch_cellwise(cuda::Queue&, int, int, const Halve<Reader<float>>&);
template void launch_cellwise(cuda::Queue&, int, int, const Halve<Reader<void>>&);
template void launch_cellwise(cuda::Queue&, int, int, const Subtract&);
template void launch_cellwise(cuda::Queue&, int, int, const Gather&);
template void launch_cellwise(cuda::Queue&, int, int, const Enclose&);

}  // namespace warplight::render
