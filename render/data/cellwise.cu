#include "render/data/cellwise.cuh"
#include "render/data/survey.hpp"

namespace warplight::render {

template void launch_cellwise(cuda::Queue&, int, int, const Halve<Reader<std::uint8_t>>&);
template void launch_cellwise(cuda::Queue&, int, int, const Halve<Reader<std::uint16_t>>&);
template void launch_cellwise(cuda::Queue&, int, int, const Halve<Reader<float>>&);
template void launch_cellwise(cuda::Queue&, int, int, const Halve<Reader<void>>&);
template void launch_cellwise(cuda::Queue&, int, int, const Subtract&);
template void launch_cellwise(cuda::Queue&, int, int, const Gather&);
template void launch_cellwise(cuda::Queue&, int, int, const Enclose&);
template void launch_cellwise(cuda::Queue&, int, int, const Clear&);
template void launch_cellwise(cuda::Queue&, int, int, const Survey&);

}  // namespace warplight::render
