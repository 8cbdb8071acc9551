#include "compute/cuda/dispatch/kernels.cuh"
#include "render/plot/dots.hpp"

using namespace warplight::render;
WARPLIGHT_GRID(TakeColumn);
WARPLIGHT_GRID(MakeDot);
WARPLIGHT_GRID(DropDot);
WARPLIGHT_GRID(DropEdge);
WARPLIGHT_GRID(PaintDots);
