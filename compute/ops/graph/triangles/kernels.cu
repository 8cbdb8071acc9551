#include "compute/ops/graph/structure/traversal.cuh"
#include "compute/ops/graph/triangles/kernels.hpp"

namespace warplight::ops {

WARPLIGHT_EDGES(MarkUphill);
WARPLIGHT_EACH(KeepEdges);
WARPLIGHT_EDGES(CloseTriangles);
WARPLIGHT_EDGES(PayCredits);
WARPLIGHT_FOLD(WriteTriangles);

}  // namespace warplight::ops
