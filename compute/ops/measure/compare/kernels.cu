#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/measure/compare/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kWindow = ImagePair::kWindow;
constexpr int kColumns = 256;
constexpr int kOwnColumns = kColumns - (kWindow - 1) * 4;  // The rest only complete windows.
constexpr int kOwnRows = 64;

__device__ void add_to_totals(ErrorTotals part, ErrorTotals* totals) {
  for (int step = 1; step < kWarpSize; step *= 2) {
    part.largest = worse_error(part.largest, __shfl_xor_sync(kWholeWarp, part.largest, step));
    part.squares += __shfl_xor_sync(kWholeWarp, part.squares, step);
    part.similarity += __shfl_xor_sync(kWholeWarp, part.similarity, step);
  }
  if (threadIdx.x % kWarpSize != 0) return;
  // The bits of positive doubles are in the order of their values, with NaN above them all.
  atomicMax(reinterpret_cast<unsigned long long*>(&totals->largest),
            static_cast<unsigned long long>(__double_as_longlong(part.largest)));
  atomicAdd(&totals->squares, part.squares);
  atomicAdd(&totals->similarity, part.similarity);
}

// Each thread walks down a column with its last 7 samples in registers, and passes their sums to
// its neighbours through shared memory. Variances are differences of near numbers, so all is f64.
__global__ void __launch_bounds__(kColumns) compare_images(ImagePair pair, ErrorTotals* totals) {
  __shared__ Moments columns[kColumns];
  const int own = threadIdx.x;
  const int sample = block_column() * kOwnColumns + own;
  const int top = block_row() * kOwnRows;
  const int channels = pair.a.channels;
  const bool exists = sample < pair.a.row_samples();
  const bool starts_window =
      own < kOwnColumns && sample + (kWindow - 1) * channels < pair.a.row_samples();

  double a[kWindow] = {};
  double b[kWindow] = {};
  ErrorTotals part{};
  for (int y = top; y < lesser(top + kOwnRows + kWindow - 1, pair.a.height); ++y) {
#pragma unroll
    for (int i = kWindow - 1; i > 0; --i) a[i] = a[i - 1], b[i] = b[i - 1];
    if (exists) {
      // Fused into the subtraction, these products would leave equal samples a little apart.
      a[0] = __dmul_rn(number_at<double>(pair.a.row(y), pair.a.dtype, sample), pair.scale_a);
      b[0] = __dmul_rn(number_at<double>(pair.b.row(y), pair.b.dtype, sample), pair.scale_b);
    }
    if (own < kOwnColumns && y < top + kOwnRows) {
      const double error = fabs(a[0] - b[0]);
      part.largest = worse_error(part.largest, error);
      part.squares += error * error;
    }
    if (y < top + kWindow - 1) continue;

    Moments sums{};
#pragma unroll
    for (int i = 0; i < kWindow; ++i) sums.add(a[i], b[i]);
    columns[own] = sums;
    __syncthreads();
    if (starts_window) {
#pragma unroll
      for (int i = 1; i < kWindow; ++i) sums.add(columns[own + i * channels]);
      part.similarity += pair.similarity(sums);
    }
    __syncthreads();
  }
  add_to_totals(part, totals);
}

__global__ void summarise_errors(ImagePair pair, const ErrorTotals* totals, double* row) {
  pair.summarise(*totals, row);
}

}  // namespace

void launch_compare(Queue& queue, const ImagePair& pair, const View& table) {
  auto* totals = queue.scratch<ErrorTotals>(1);
  const dim3 blocks =
      blocks_of(divide_up(pair.a.row_samples(), kOwnColumns), divide_up(pair.a.height, kOwnRows));
  queue.timed({"compare_images"}, [&] {
    queue.zero(totals, sizeof(ErrorTotals));
    launch(queue, {"compare_images"}, compare_images, {blocks, kColumns}, pair, totals);
    launch(queue, {"summarise_errors"}, summarise_errors, {1, 1}, pair, totals,
           table.row<double>(0));
  });
}

}  // namespace warplight::ops
