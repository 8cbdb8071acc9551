#include "compute/ops/learning/kmeans/kernels.hpp"
#include "compute/ops/portable/jobs.cuh"

namespace warplight::ops {

WARPLIGHT_FOLD(AssignPoint);
WARPLIGHT_EACH(JoinCopies);
WARPLIGHT_CELLS(SamplePoints);
WARPLIGHT_CELLS(ReadPoint);
WARPLIGHT_EACH(WidenLabel);
WARPLIGHT_FOLD(FindBrightest);
WARPLIGHT_CELLS(ReadPixel);
WARPLIGHT_CELLS(PaintPixel);

}  // namespace warplight::ops
