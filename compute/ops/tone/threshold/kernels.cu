#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/tone/threshold/kernels.hpp"

namespace warplight::ops::tone {
namespace {

using namespace cuda;

constexpr int kThreads = 128;
constexpr int kRun = 9;  // Odd, so that threads this far apart use different banks.
constexpr int kSegment = kThreads * kRun;

// sums[i] = term(i) + … + term(i + 2 × radius). The windows share their middle, and each adds a
// tail and a head to it. A running sum would subtract, and never recover from a huge sample.
template <class Sum, class Term>
__device__ __forceinline__ void sum_windows(int radius, const Term& term, Sum (&sums)[kRun]) {
  const auto sum_of = [&](int first, int last) {
    Sum sum = {};
#pragma unroll 4
    for (int i = first; i <= last; ++i) sum = sum + term(i);
    return sum;
  };
  if (2 * radius < kRun - 1) {
#pragma unroll
    for (int i = 0; i < kRun; ++i) sums[i] = sum_of(i, i + 2 * radius);
    return;
  }
  sums[kRun - 1] = sum_of(kRun - 1, 2 * radius);
#pragma unroll
  for (int i = kRun - 2; i >= 0; --i) sums[i] = sums[i + 1] + term(i);
  Sum head = {};
#pragma unroll
  for (int i = 1; i < kRun; ++i) {
    head = head + term(2 * radius + i);
    sums[i] = sums[i] + head;
  }
}

template <class T, class Sum>
__global__ void adaptive_sum_down(WindowJob job, Sum* columns) {
  const ConstView& in = job.in;
  const int x = thread_x();
  const int top = thread_y() * kRun;
  if (x >= in.width || top >= in.height) return;
  const auto term = [&](int i) {
    return AdaptiveCut<T>::enter(in.row<T>(clamp_to(top - job.radius + i, 0, in.height - 1))[x]);
  };
  Sum sums[kRun];
  sum_windows(job.radius, term, sums);
#pragma unroll
  for (int i = 0; i < kRun; ++i) {
    if (top + i < in.height) columns[std::int64_t{top + i} * in.width + x] = sums[i];
  }
}

// The same along a segment of a row. It passes through shared memory both ways, because the runs
// of neighbouring threads are too far apart for global memory.
template <class T, class Sum>
__global__ void adaptive_cut_across(AdaptiveCut<T> cut, const Sum* columns) {
  const int width = cut.job.in.width;
  const int radius = cut.job.radius;
  const int left = block_column() * kSegment;
  const int y = block_row();
  const int thread = static_cast<int>(threadIdx.x);
  if (y >= cut.job.in.height) return;
  auto* segment = dynamic_shared<Sum>();
  for (int i = thread; i < kSegment + 2 * radius; i += kThreads) {
    segment[i] = columns[std::int64_t{y} * width + clamp_to(left + i - radius, 0, width - 1)];
  }
  __syncthreads();

  Sum* run = segment + thread * kRun;
  Sum sums[kRun];
  sum_windows(
      radius, [&](int i) { return run[i]; }, sums);
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kRun; ++i) run[i] = sums[i];
  __syncthreads();
  for (int i = thread; i < lesser(kSegment, width - left); i += kThreads) {
    cut.leave(segment[i], left + i, y);
  }
}

}  // namespace

void launch_adaptive_cut(Queue& queue, const WindowJob& job, double offset, bool inverts) {
  const ConstView& in = job.in;
  with_pixel_type(in.dtype, [&]<class T>(T) {
    using Sum = typename AdaptiveCut<T>::Item;
    constexpr int kSumBytes = sizeof(Sum);
    auto* columns = queue.scratch<Sum>(in.samples());
    const double bytes = in.bytes() + kSumBytes * static_cast<double>(in.samples());
    launch(queue, {"adaptive_sum_down", Cost{bytes}}, adaptive_sum_down<T, Sum>,
           grid_over(in.width, divide_up(in.height, kRun), 64, 4), job, columns);
    const Grid segments{blocks_of(divide_up(in.width, kSegment), in.height), dim3(kThreads),
                        (kSegment + 2 * job.radius) * kSumBytes};
    launch(queue, {"adaptive_cut_across", Cost{bytes + job.out.bytes()}},
           adaptive_cut_across<T, Sum>, segments, AdaptiveCut<T>{job, offset, inverts}, columns);
  });
}

}  // namespace warplight::ops::tone
