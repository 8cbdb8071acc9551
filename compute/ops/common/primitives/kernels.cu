#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/common/primitives/kernels.hpp"
#include "compute/ops/primitive/cub_call.cuh"

namespace warplight::ops {

void launch_sort_pairs(cuda::Queue& queue, const Workspace& workspace, const std::uint64_t* keys,
                       std::uint64_t* sorted_keys, const int* values, int* sorted_values, int count,
                       int bits) {
  call_cub(
      queue, {"cub::DeviceRadixSort", {.bytes = 24.0 * count}},
      [&](void* room, std::size_t& size) {
        return cub::DeviceRadixSort::SortPairs(room, size, keys, sorted_keys, values, sorted_values,
                                               count, 0, bits, queue.stream());
      },
      workspace);
}

void launch_select(cuda::Queue& queue, const Workspace& workspace, const bool* flags, int count,
                   int* indices, int* selected) {
  call_cub(
      queue, {"cub::DeviceSelect", {.bytes = 1.0 * count}},
      [&](void* room, std::size_t& size) {
        return cub::DeviceSelect::Flagged(room, size, thrust::counting_iterator<int>(0), flags,
                                          indices, selected, count, queue.stream());
      },
      workspace);
}

}  // namespace warplight::ops

using namespace warplight::ops;
WARPLIGHT_EACH(CountUp);
WARPLIGHT_FOLD(AddCounts);
WARPLIGHT_EACH(Flag<StartsRun>);
