#include "compute/ops/graph/centrality/kernels.hpp"
#include "compute/ops/graph/structure/traversal.cuh"

namespace warplight::ops {

WARPLIGHT_EDGES(CountArrival);
WARPLIGHT_ADVANCE(CountPaths);
WARPLIGHT_ADVANCE(PassBack);

}  // namespace warplight::ops

using namespace warplight::ops;
WARPLIGHT_EACH(WriteDegree);
WARPLIGHT_EACH(StartSearch);
WARPLIGHT_EACH(AddDependency);
