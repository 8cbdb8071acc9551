#include "compute/ops/graph/paths/kernels.hpp"
#include "compute/ops/graph/structure/traversal.cuh"

namespace warplight::ops {

WARPLIGHT_ADVANCE(Reach);
WARPLIGHT_ADVANCE(Relax);
WARPLIGHT_FOLD(WriteDistance);

}  // namespace warplight::ops
