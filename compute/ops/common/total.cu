#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/common/total.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

__global__ void add_counts(const int* counts, std::int64_t size, unsigned long long* total) {
  unsigned long long sum = 0;
  for (std::int64_t i = thread_index(); i < size; i += gridDim.x * blockDim.x) sum += counts[i];
  sum = sum_over_lanes(sum);
  if (lane_in_warp() == 0) atomicAdd(total, sum);
}

}  // namespace

unsigned long long total_on_gpu(Queue& queue, const ConstView& counts) {
  auto* total = queue.scratch<unsigned long long>(1);
  queue.zero(total, sizeof *total);
  launch(queue, {"add_counts"}, add_counts, {dim3(4 * queue.multiprocessors()), 256},
         counts.row<int>(0), counts.samples(), total);
  return queue.read(total);
}

}  // namespace warplight::ops
