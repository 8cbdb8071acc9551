#include "compute/cuda/kernel/occupancy.cuh"
#include "compute/ops/filter/median/histogram.cuh"

namespace warplight::ops {
namespace {

using namespace histogram;

__global__ void __launch_bounds__(kThreads) median_by_histogram(WindowJob job, int rows_each) {
  __shared__ Counts counts;
  counts.clear();
  const View& out = job.out;
  const int channel = block_column() % out.channels;
  const int x = block_column() / out.channels * kThreads + static_cast<int>(threadIdx.x);
  const int left = x - lane_in_warp();
  const int top = block_row() * rows_each;
  if (left >= out.width) return;
  const Strip strip{job.in,
                    job.border,
                    2 * job.radius + 1,
                    channel,
                    left - job.radius,
                    top - job.radius,
                    lesser(rows_each, out.height - top)};
  Walk(strip, counts).run([&](int row, const Median& median) {
    if (x < out.width) out.row<std::uint8_t>(top + row)[x * out.channels + channel] = median.level;
  });
}

}  // namespace

void launch_median_by_histogram(Queue& queue, const WindowJob& job) {
  const int across = divide_up(job.in.width, kThreads) * job.in.channels;
  const int rows_each = share_of_each_block(job.in.height, across, job.radius,
                                            resident_blocks(queue, median_by_histogram, kThreads));
  launch(queue, {"median_by_histogram"}, median_by_histogram,
         {blocks_of(across, divide_up(job.in.height, rows_each)), kThreads}, job, rows_each);
}

}  // namespace warplight::ops
