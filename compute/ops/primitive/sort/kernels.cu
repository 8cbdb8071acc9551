#include <cub/device/device_radix_sort.cuh>

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/primitive/cub_call.cuh"
#include "compute/ops/primitive/sort/kernels.hpp"

namespace warplight::ops {
namespace {

template <class T>
__global__ void make_nans_positive(const T* in, std::int64_t count, T* out) {
  const std::int64_t i = cuda::thread_index();
  if (i < count) out[i] = isnan(in[i]) ? static_cast<T>(NAN) : in[i];
}

template <class T>
__global__ void reverse_array(T* array, std::int64_t count) {
  const std::int64_t i = cuda::thread_index();
  if (i >= count / 2) return;
  const T first = array[i];
  array[i] = array[count - 1 - i];
  array[count - 1 - i] = first;
}

}  // namespace

void launch_sort(cuda::Queue& queue, const ConstView& in, const View& out) {
  const Cost cost{.bytes = 2 * in.bytes()};
  const std::int64_t count = in.samples();
  with_real_type(in.dtype, [&]<class T>(T) {
    const auto sort = [&](const T* from) {
      call_cub(queue, {"cub::DeviceRadixSort", cost}, [&](void* room, std::size_t& size) {
        return cub::DeviceRadixSort::SortKeys(room, size, from, out.row<T>(0), count, 0,
                                              8 * sizeof(T), queue.stream());
      });
    };
    sort(in.row<T>(0));
    // A radix sort goes by the bits, and so puts a NaN with its sign bit set first. That is too
    // rare to be worth a pass over every array beforehand.
    if (!std::isnan(queue.read(out.row<T>(0)))) return;
    T* mended = queue.scratch<T>(count);
    cuda::launch(queue, {"make_nans_positive", cost}, make_nans_positive<T>,
                 cuda::grid_along(count), in.row<T>(0), count, mended);
    sort(mended);
  });
}

void launch_reverse(cuda::Queue& queue, const View& array) {
  with_real_type(array.dtype, [&]<class T>(T) {
    cuda::launch(queue, {"reverse_array", Cost{2 * array.bytes()}}, reverse_array<T>,
                 cuda::grid_along(array.samples() / 2), array.row<T>(0), array.samples());
  });
}

}  // namespace warplight::ops
