#include "compute/ops/tone/pointwise/kernel.cuh"
#include "compute/ops/tone/threshold/kernels.hpp"

namespace warplight::ops::tone {
namespace {

using namespace cuda;

constexpr int kSlideThreads = 128;
constexpr int kSlide = 9;  // Odd, so that threads this far apart use different banks.
constexpr int kSegment = kSlideThreads * kSlide;

// A window slides down `rows` rows of a column, at two reads a step whatever its radius.
template <class T>
__global__ void adaptive_sum_down(AdaptiveCut cut, View sums, int rows) {
  const int x = thread_x();
  const int top = thread_y() * rows;
  if (x >= cut.in.width || top >= cut.in.height) return;

  double sum = 0;
  for (int y = top - cut.radius; y < top + cut.radius; ++y) sum += cut.term<T>(x, y);
  constexpr int kAhead = 4;  // Loads cannot pass the stores by themselves.
  for (int y = top; y < lesser(top + rows, cut.in.height); y += kAhead) {
    double entering[kAhead];
    double leaving[kAhead];
#pragma unroll
    for (int i = 0; i < kAhead; ++i) {
      entering[i] = cut.term<T>(x, y + i + cut.radius);
      leaving[i] = cut.term<T>(x, y + i - cut.radius);
    }
#pragma unroll
    for (int i = 0; i < kAhead; ++i) {
      sum += entering[i];
      if (y + i < cut.in.height) sums.row<double>(y + i)[x] = sum;
      sum -= leaving[i];
    }
  }
}

// The same along a segment of a row. It passes through shared memory both ways, because threads
// that slide along a row are too far apart for global memory.
template <class T>
__global__ void adaptive_cut_across(AdaptiveCut cut, ConstView sums) {
  __shared__ double totals[kSegment];
  auto* columns = dynamic_shared<double>();
  const int left = block_column() * kSegment;
  const int y = block_row();
  const int thread = static_cast<int>(threadIdx.x);
  if (y >= cut.in.height) return;

  for (int i = thread; i < kSegment + 2 * cut.radius; i += kSlideThreads) {
    columns[i] = sums.row<double>(y)[clamp_to(left + i - cut.radius, 0, cut.in.width - 1)];
  }
  __syncthreads();

  const double* window = columns + thread * kSlide;
  double sum = 0;
  for (int i = 0; i < 2 * cut.radius; ++i) sum += window[i];
#pragma unroll
  for (int i = 0; i < kSlide; ++i) {
    sum += window[i + 2 * cut.radius];
    totals[thread * kSlide + i] = sum;
    sum -= window[i];
  }
  __syncthreads();

  for (int i = thread; i < lesser(kSegment, cut.in.width - left); i += kSlideThreads) {
    cut.decide<T>(left + i, y, totals[i]);
  }
}

}  // namespace

void launch_adaptive_cut(Queue& queue, const AdaptiveCut& cut) {
  const int width = cut.in.width;
  const int height = cut.in.height;
  const View sums{reinterpret_cast<std::byte*>(queue.scratch<double>(cut.in.samples())),
                  DType::f64,
                  width,
                  height,
                  1,
                  std::ptrdiff_t{width} * size_of(DType::f64)};
  const int rows = round_up(greater(2 * cut.radius, 64), 4);
  const Grid segments{blocks_of(divide_up(width, kSegment), height), dim3(kSlideThreads),
                      (kSegment + 2 * cut.radius) * size_of(DType::f64)};
  const double bytes = cut.in.bytes() + sums.bytes();
  with_pixel_type(cut.in.dtype, [&]<class T>(T) {
    launch(queue, {"adaptive_sum_down", {.bytes = bytes}}, adaptive_sum_down<T>,
           grid_over(width, divide_up(height, rows), 128, 1), cut, sums, rows);
    launch(queue, {"adaptive_cut_across", {.bytes = bytes + cut.out.bytes()}},
           adaptive_cut_across<T>, segments, cut, sums);
  });
}

template void launch_pointwise(Queue&, const char*, const Pointwise&, const Cut&);

}  // namespace warplight::ops::tone
