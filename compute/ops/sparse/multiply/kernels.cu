#include "compute/ops/sparse/assembly/assemble.cuh"
#include "compute/ops/sparse/multiply/kernels.hpp"

namespace warplight::ops {

WARPLIGHT_ASSEMBLY(EntryProducts);

}  // namespace warplight::ops
