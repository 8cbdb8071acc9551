#include "compute/ops/graph/components/kernels.hpp"
#include "compute/ops/graph/structure/traversal.cuh"

namespace warplight::ops {

WARPLIGHT_EDGES(JoinEnds);

}  // namespace warplight::ops

using namespace warplight::ops;
WARPLIGHT_EACH(FindRoot);
