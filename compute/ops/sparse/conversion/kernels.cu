#include "compute/ops/sparse/assembly/assemble.cuh"
#include "compute/ops/sparse/conversion/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

template <class T>
__global__ void scatter_entries(ConstCsrView in, View out) {
  const std::int64_t entry = thread_index();
  if (entry >= in.entries) return;
  out.row<T>(row_of_entry(in, entry))[in.columns[entry]] =
      reinterpret_cast<const T*>(in.values)[entry];
}

}  // namespace

void launch_scatter(Queue& queue, const ConstCsrView& in, const View& out) {
  queue.timed({"clear", {.bytes = out.bytes()}},
              [&] { queue.zero(out.data, out.stride * out.height); });
  const Cost cost{.bytes = (4.0 + 2 * size_of(in.dtype)) * in.entries};
  with_number_type(in.dtype, [&]<class T>(T) {
    launch(queue, {"scatter_entries", cost}, scatter_entries<T>, grid_along(in.entries), in, out);
  });
}

WARPLIGHT_ASSEMBLY(DenseElements);
WARPLIGHT_ASSEMBLY(StoredEntries);

}  // namespace warplight::ops
