#include "compute/ops/generator/sparse/patterns.hpp"
#include "compute/ops/sparse/assembly/assemble.cuh"

namespace warplight::ops {

WARPLIGHT_ASSEMBLY(PoissonStencil);
WARPLIGHT_ASSEMBLY(PowerLawRows);

}  // namespace warplight::ops
