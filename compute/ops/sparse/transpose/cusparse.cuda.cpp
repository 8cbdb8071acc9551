#include "compute/cuda/libraries/cusparse.hpp"

#include "compute/cuda/libraries/vendor_types.hpp"
#include "compute/ops/sparse/transpose/kernels.hpp"

namespace warplight::ops {

// A matrix in compressed columns is its transpose in compressed rows.
void transpose_with_cusparse(cuda::Queue& queue, const ConstCsrView& in, const CsrView& out) {
  if (in.entries == 0) {
    return queue.timed({"clear"}, [&] { queue.zero(out.offsets, (out.rows + 1) * sizeof(int)); });
  }
  const cuda::Cusparse& cusparse = cuda::Gpu::of(queue).attachment<cuda::Cusparse>();
  const auto call = [&](auto function, auto last) {
    cusparse.check(function(cusparse.handle(), in.rows, in.cols, in.entries, in.values, in.offsets,
                            in.columns, out.values, out.offsets, out.columns,
                            cuda::vendor_type(in.dtype), CUSPARSE_ACTION_NUMERIC,
                            CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1, last));
  };
  std::size_t size = 0;
  call(cusparse.transpose_room, &size);
  void* room = queue.scratch<std::byte>(size);
  queue.timed({"cusparseCsr2cscEx2"}, [&] { call(cusparse.transpose, room); });
}

}  // namespace warplight::ops
