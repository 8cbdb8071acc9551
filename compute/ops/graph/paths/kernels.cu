#include "compute/ops/graph/paths/kernels.hpp"
#include "compute/ops/graph/structure/traversal.cuh"

namespace warplight::ops {

WARPLIGHT_ADVANCE(Reach);
WARPLIGHT_ADVANCE(Relax);

}  // namespace warplight::ops

using namespace warplight::ops;
WARPLIGHT_FOLD(WriteDistance);
