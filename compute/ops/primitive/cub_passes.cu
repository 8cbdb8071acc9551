// The primitives that take one pass of CUB. They share a file because reading its headers takes
// longer than compiling them.

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "compute/ops/primitive/cub_call.cuh"
#include "compute/ops/primitive/reduce/kernels.hpp"
#include "compute/ops/primitive/scan/kernels.hpp"
#include "compute/ops/primitive/select/kernels.hpp"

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

void launch_sum_cub(cuda::Queue& queue, const ConstView& in, double* out) {
  with_real_type(in.dtype, [&]<class T>(T) {
    call_cub(queue, {"cub::DeviceReduce"}, [&](void* room, std::size_t& size) {
      return cub::DeviceReduce::Sum(room, size, in.row<T>(0), out, in.samples(), queue.stream());
    });
  });
}

std::int64_t launch_keep_flagged(cuda::Queue& queue, const ConstView& in, const bool* flags,
                                 std::byte* out) {
  auto* count = queue.scratch<std::int64_t>(1);
  with_real_type(in.dtype, [&]<class T>(T) {
    call_cub(queue, {"cub::DeviceSelect", Cost{in.bytes()}}, [&](void* room, std::size_t& size) {
      return cub::DeviceSelect::Flagged(room, size, in.row<T>(0), flags, reinterpret_cast<T*>(out),
                                        count, in.samples(), queue.stream());
    });
  });
  return queue.read(count);
}

}  // namespace warplight::ops
