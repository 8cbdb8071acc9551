#include "compute/cuda/kernel/cache.cuh"
#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/sparse/matmul/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

/// The sum of the terms of entries `first`, `first + step`, … up to `end`, for one column.
template <class T>
__device__ T sum_terms(const MixedProduct& product, int first, int end, int step, int column = 0) {
  const T* values = reinterpret_cast<const T*>(product.sparse.values);
  T sum{};
  for (int i = first; i < end; i += step) {
    sum += values[i] * product.dense.row<T>(product.sparse.columns[i])[column];
  }
  return sum;
}

// With many columns, a warp shares a row and reads neighbours. With one, each thread has its own
// row: their reads are far apart, and the longest row holds up the whole GPU.
template <class T>
__global__ void spmm_threads(MixedProduct product) {
  const std::int64_t element = thread_index();
  if (element >= product.out.samples()) return;
  const int* offsets = product.sparse.offsets + element / product.out.width;
  product.out.row<T>(0)[element] = sum_terms<T>(product, offsets[0], offsets[1], 1,
                                                static_cast<int>(element % product.out.width));
}

// The reads are neighbours, but a row of seven entries leaves 25 threads idle.
template <class T>
__global__ void spmv_warps(MixedProduct product) {
  const std::int64_t row = warp_in_grid();
  if (row >= product.sparse.rows) return;
  const int* offsets = product.sparse.offsets + row;
  const T sum =
      sum_over_lanes(sum_terms<T>(product, offsets[0] + lane_in_warp(), offsets[1], kWarpSize));
  if (lane_in_warp() == 0) product.out.row<T>(0)[row] = sum;
}

/// The first `width` entries of every row, stored slot by slot, so that threads with neighbouring
/// rows read neighbours. An unused slot has column -1.
template <class T>
struct Ell {
  int* columns;
  T* values;
  int width;
};

template <class T>
__global__ void convert_to_ell(ConstCsrView matrix, Ell<T> ell) {
  const std::int64_t row = thread_index();
  if (row >= matrix.rows) return;
  const int first = matrix.offsets[row];
  const int length = matrix.offsets[row + 1] - first;
  for (std::int64_t slot = 0; slot < ell.width; ++slot) {
    const bool used = slot < length;
    ell.columns[slot * matrix.rows + row] = used ? matrix.columns[first + slot] : -1;
    ell.values[slot * matrix.rows + row] =
        used ? reinterpret_cast<const T*>(matrix.values)[first + slot] : T{};
  }
}

template <class T>
__global__ void spmv_ell(MixedProduct product, Ell<T> ell) {
  const std::int64_t row = thread_index();
  if (row >= product.sparse.rows) return;
  const int* offsets = product.sparse.offsets + row;
  T sum =
      sum_terms<T>(product, offsets[0] + lesser(ell.width, offsets[1] - offsets[0]), offsets[1], 1);
#pragma unroll 4
  for (std::int64_t slot = 0; slot < ell.width; ++slot) {
    const int column = ell.columns[slot * product.sparse.rows + row];
    const T value = ell.values[slot * product.sparse.rows + row];
    if (column >= 0) sum += value * product.dense.row<T>(0)[column];
  }
  product.out.row<T>(0)[row] = sum;
}

constexpr int kPathThreads = 256;
constexpr int kStepsPerThread = 8;
constexpr int kStretch = kPathThreads * kStepsPerThread;

__global__ void divide_path(ConstCsrView matrix, int stretches, PathPoint* points) {
  const std::int64_t index = thread_index();
  if (index <= stretches) points[index] = path_point(matrix, index * kStretch);
}

// Each block takes one stretch of the path. It first makes all the terms, in perfect order and
// with no regard for rows. Then it adds them up row by row, from shared memory. What it has of a
// row that ends in a later stretch is its carry.
template <class T>
__global__ void __launch_bounds__(kPathThreads)
    spmv_balanced(MixedProduct product, const PathPoint* points, T* carries) {
  __shared__ T terms[kStretch];
  const ConstCsrView& matrix = product.sparse;
  const PathPoint start = points[blockIdx.x];
  const PathPoint end = points[blockIdx.x + 1];
  const int entries = end.entry - start.entry;
  const int rows = end.row - start.row + 1;
  const int thread = static_cast<int>(threadIdx.x);

  int columns[kStepsPerThread];
  T values[kStepsPerThread];
#pragma unroll
  for (int step = 0; step < kStepsPerThread; ++step) {
    const int i = step * kPathThreads + thread;
    columns[step] = i < entries ? read_once(matrix.columns + start.entry + i) : 0;
    values[step] =
        i < entries ? read_once(reinterpret_cast<const T*>(matrix.values) + start.entry + i) : T{};
  }

  // As many threads share a row as leaves one group for each row.
  const int lanes = 1 << (31 - __clz(clamp_to(kPathThreads / rows, 1, kWarpSize)));
  const auto bound = [&](int row) {
    return row < rows ? greater(matrix.offsets[start.row + row] - start.entry, 0) : entries;
  };
  int row = thread / lanes;
  int first = bound(row);
  int last = bound(row + 1);

#pragma unroll
  for (int step = 0; step < kStepsPerThread; ++step) {
    terms[step * kPathThreads + thread] = values[step] * product.dense.row<T>(0)[columns[step]];
  }
  __syncthreads();

  const int lane = thread & (lanes - 1);
  for (int left = rows; left > 0; left -= kPathThreads / lanes) {
    T sum{};
    for (int i = first + lane; i < last; i += lanes) sum += terms[i];
    sum = sum_over_lanes(sum, lanes);
    if (lane == 0 && row < rows - 1) product.out.row<T>(0)[start.row + row] = sum;
    if (lane == 0 && row == rows - 1) carries[blockIdx.x] = sum;
    row += kPathThreads / lanes;
    first = bound(row);
    last = bound(row + 1);
  }
}

// The warp of the stretch in which a row starts adds all the row's carries, in a fixed order.
template <class T>
__global__ void add_carries(MixedProduct product, int stretches, const PathPoint* points,
                            const T* carries) {
  const std::int64_t stretch = warp_in_grid();
  if (stretch >= stretches) return;
  const int row = points[stretch + 1].row;
  if (row == product.sparse.rows || (stretch > 0 && points[stretch].row == row)) return;
  const std::int64_t ending = (std::int64_t{product.sparse.offsets[row + 1]} + row) / kStretch;
  T sum{};
  for (std::int64_t i = stretch + lane_in_warp(); i < ending; i += kWarpSize) sum += carries[i];
  sum = sum_over_lanes(sum);
  if (lane_in_warp() == 0) product.out.row<T>(0)[row] += sum;
}

}  // namespace

void launch_spmm_threads(Queue& queue, const MixedProduct& product) {
  with_number_type(product.out.dtype, [&]<class T>(T) {
    launch(queue, {"spmm_threads"}, spmm_threads<T>, grid_along(product.out.samples()), product);
  });
}

void launch_spmv_warps(Queue& queue, const MixedProduct& product) {
  with_number_type(product.out.dtype, [&]<class T>(T) {
    launch(queue, {"spmv_warps"}, spmv_warps<T>, grid_of_warps(product.sparse.rows), product);
  });
}

void launch_spmv_ell(Queue& queue, const MixedProduct& product) {
  const ConstCsrView& matrix = product.sparse;
  // Slots for the longest row could take any amount of memory, so there are enough for the mean.
  const int width = divide_up(matrix.entries, matrix.rows);
  const std::size_t slots = std::size_t{1} * width * matrix.rows;
  with_number_type(matrix.dtype, [&]<class T>(T) {
    const Ell<T> ell{queue.scratch<int>(slots), queue.scratch<T>(slots), width};
    launch(queue, {"convert_to_ell", Cost{2 * product.sparse_bytes()}}, convert_to_ell<T>,
           grid_along(matrix.rows), matrix, ell);
    launch(queue, {"spmv_ell"}, spmv_ell<T>, grid_along(matrix.rows), product, ell);
  });
}

void launch_spmv_balanced(Queue& queue, const MixedProduct& product) {
  const ConstCsrView& matrix = product.sparse;
  const auto stretches = static_cast<int>(
      divide_up<std::int64_t>(std::int64_t{matrix.rows} + matrix.entries, kStretch));
  auto* points = queue.scratch<PathPoint>(stretches + 1);
  with_number_type(matrix.dtype, [&]<class T>(T) {
    T* carries = queue.scratch<T>(stretches);
    launch(queue, {"divide_path", {.bytes = 1.0 * sizeof(PathPoint) * stretches}}, divide_path,
           grid_along(stretches + 1), matrix, stretches, points);
    launch(queue, {"spmv_balanced"}, spmv_balanced<T>, {dim3(stretches), kPathThreads}, product,
           points, carries);
    launch(queue, {"add_carries", Cost{3.0 * sizeof(T) * stretches}}, add_carries<T>,
           grid_of_warps(stretches), product, stretches, points, carries);
  });
}

}  // namespace warplight::ops
