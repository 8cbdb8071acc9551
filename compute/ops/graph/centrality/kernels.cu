#include "compute/ops/graph/centrality/kernels.hpp"
#include "compute/ops/graph/structure/traversal.cuh"

namespace warplight::ops {

WARPLIGHT_EDGES(CountArrival);
WARPLIGHT_EACH(WriteDegree);
WARPLIGHT_EACH(StartSearch);
WARPLIGHT_ADVANCE(CountPaths);
WARPLIGHT_ADVANCE(PassBack);
WARPLIGHT_EACH(AddDependency);

}  // namespace warplight::ops
