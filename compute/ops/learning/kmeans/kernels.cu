#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/learning/kmeans/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_FOLD(AssignPoint);
WARPLIGHT_EACH(JoinCopies);
WARPLIGHT_CELLS(SamplePoints);
WARPLIGHT_CELLS(ReadPoint);
WARPLIGHT_EACH(WidenLabel);
WARPLIGHT_FOLD(FindBrightest);
WARPLIGHT_CELLS(ReadPixel);
WARPLIGHT_CELLS(PaintPixel);
