#include "compute/ops/graph/components/kernels.hpp"
#include "compute/ops/graph/structure/traversal.cuh"

namespace warplight::ops {

WARPLIGHT_EDGES(JoinEnds);
WARPLIGHT_EACH(FindRoot);

}  // namespace warplight::ops
