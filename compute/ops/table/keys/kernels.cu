#include "compute/ops/portable/jobs.cuh"
#include "compute/ops/table/keys/kernels.hpp"

namespace warplight::ops {

WARPLIGHT_EACH(ReadKey);
WARPLIGHT_EACH(FindLeader);

}  // namespace warplight::ops
