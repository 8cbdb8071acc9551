#include "compute/ops/graph/pagerank/kernels.hpp"
#include "compute/ops/portable/jobs.cuh"

namespace warplight::ops {

WARPLIGHT_FOLD(UpdateRank);

}  // namespace warplight::ops
