#include <cub/device/device_scan.cuh>

#include "compute/ops/primitive/cub_call.cuh"
#include "compute/ops/primitive/scan/kernels.hpp"

namespace warplight::ops {
namespace {

template <class T>
void scan_with_cub(cuda::Queue& queue, const T* in, T* out, std::int64_t count) {
  const Cost cost{.bytes = 2.0 * sizeof(T) * count};
  call_cub(queue, {"cub::DeviceScan", cost}, [&](void* room, std::size_t& size) {
    return cub::DeviceScan::InclusiveSum(room, size, in, out, count, queue.stream());
  });
}

}  // namespace

void launch_running_total(cuda::Queue& queue, std::int64_t* numbers, std::int64_t count) {
  scan_with_cub(queue, numbers, numbers, count);
}

void launch_scan(cuda::Queue& queue, const ConstView& in, const View& out) {
  with_real_type(in.dtype, [&]<class T>(T) {
    scan_with_cub(queue, in.row<T>(0), out.row<T>(0), in.samples());
  });
}

}  // namespace warplight::ops
