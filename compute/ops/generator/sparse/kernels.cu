#include "compute/ops/generator/sparse/patterns.hpp"
#include "compute/ops/sparse/assembly/assemble.cuh"

namespace warplight::ops {

template void launch_assembly(cuda::Queue&, const PoissonStencil&, std::int64_t, SparseMaker&);
template void launch_assembly(cuda::Queue&, const PowerLawRows&, std::int64_t, SparseMaker&);

}  // namespace warplight::ops
