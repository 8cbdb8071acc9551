#include "compute/ops/graph/structure/traversal.cuh"
#include "compute/ops/graph/triangles/kernels.hpp"

namespace warplight::ops {

WARPLIGHT_EDGES(MarkUphill);
WARPLIGHT_EDGES(CloseTriangles);
WARPLIGHT_EDGES(PayCredits);

}  // namespace warplight::ops

using namespace warplight::ops;
WARPLIGHT_EACH(KeepEdges);
WARPLIGHT_FOLD(WriteTriangles);
