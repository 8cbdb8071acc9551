#include "render/data/cellwise.cuh"
#include "render/plot/dots.hpp"

namespace warplight::render {

template void launch_cellwise(cuda::Queue&, int, int, const TakeColumn&);
template void launch_cellwise(cuda::Queue&, int, int, const MakeDot&);
template void launch_cellwise(cuda::Queue&, int, int, const DropDot&);
template void launch_cellwise(cuda::Queue&, int, int, const DropEdge&);
template void launch_cellwise(cuda::Queue&, int, int, const PaintDots&);

}  // namespace warplight::render
