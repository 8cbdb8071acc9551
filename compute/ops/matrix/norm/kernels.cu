#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/matrix/norm/kernels.hpp"
#include "compute/ops/sparse/assembly/candidates.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

__global__ void sparse_line_sums(ConstCsrView matrix, FoldAxis axis, double* sums) {
  const std::int64_t entry = thread_index();
  if (entry >= matrix.entries) return;
  const int line = axis == FoldAxis::down ? matrix.columns[entry] : row_of_entry(matrix, entry);
  atomicAdd(sums + line, modulus_of(complex_at(matrix.values, matrix.dtype, entry)));
}

}  // namespace

void launch_sparse_line_sums(Queue& queue, const ConstCsrView& matrix, FoldAxis axis,
                             const View& sums) {
  queue.timed({"clear", {.bytes = sums.bytes()}}, [&] { queue.zero(sums.data, sums.stride); });
  launch(queue, {"sparse_line_sums"}, sparse_line_sums, grid_along(matrix.entries), matrix, axis,
         sums.row<double>(0));
}

}  // namespace warplight::ops
