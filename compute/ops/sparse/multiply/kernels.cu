#include "compute/ops/sparse/assembly/assemble.cuh"
#include "compute/ops/sparse/multiply/kernels.hpp"

namespace warplight::ops {

template void launch_assembly(cuda::Queue&, const EntryProducts&, std::int64_t, SparseMaker&);

}  // namespace warplight::ops
