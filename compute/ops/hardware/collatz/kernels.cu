#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/hardware/collatz/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

// Odd or even costs little: both results are worked out, and one is picked. The loop is what
// diverges. A lane that has reached 1 idles until the last lane of its warp has too.
__global__ void collatz_lengths(std::uint64_t first, int* lengths, int count) {
  const int thread = thread_x();
  if (thread >= count) return;
  int length = 0;
  for (std::uint64_t n = first + thread; n != 1; ++length) n = n % 2 == 1 ? 3 * n + 1 : n / 2;
  lengths[thread] = length;
}

}  // namespace

void launch_collatz(Queue& queue, std::uint64_t first, const View& lengths) {
  launch(queue, {"collatz_lengths"}, collatz_lengths, grid_along(lengths.height), first,
         lengths.row<int>(0), lengths.height);
}

}  // namespace warplight::ops
