#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/solver/algebra/matrix.hpp"

namespace warplight::ops::solver {
namespace {

using namespace cuda;

constexpr int kSquareWarps = 8;

// One extra column shifts each row to another bank, so reading a column does not serialise.
using SharedSquare = double[kSquare][kSquare + 1];

/// Calls `work(i, j)` for the places of a square that are inside the matrix. A warp lies in the
/// direction in which the matrix is contiguous.
template <class Work>
__device__ __forceinline__ void visit_square(const Matrix& matrix, int top, int left,
                                             const Work& work) {
  const int along = static_cast<int>(threadIdx.x);
#pragma unroll
  for (int first = 0; first < kSquare; first += kSquareWarps) {
    const int across = first + static_cast<int>(threadIdx.y);
    const int i = matrix.runs_down() ? along : across;
    const int j = matrix.runs_down() ? across : along;
    if (top + i < matrix.rows && left + j < matrix.cols) work(i, j);
  }
}

template <class T>
__global__ void copy_squares(Copy copy) {
  __shared__ SharedSquare square;
  const int top = block_row() * kSquare;
  const int left = block_column() * kSquare;
  visit_square(copy.from, top, left,
               [&](int i, int j) { square[i][j] = copy.element<T>(top + i, left + j); });
  __syncthreads();
  visit_square(copy.to, top, left, [&](int i, int j) {
    copy.to.set<T>(top + i, left + j, copy.scaled(square[i][j], left + j));
  });
}

__global__ void fill_squares(Fill fill) {
  const int top = block_row() * kSquare;
  const int left = block_column() * kSquare;
  visit_square(fill.to, top, left, [&](int i, int j) { fill.set(top + i, left + j); });
}

/// Numbers that are not negative have the same order as their bits.
__device__ void raise_to(double* maximum, double value) {
  atomicMax(reinterpret_cast<unsigned long long*>(maximum),
            static_cast<unsigned long long>(__double_as_longlong(value)));
}

// Each block takes many squares, so that few atomic operations are needed at the end.
template <class T>
__global__ void scan_squares(Matrix matrix, bool mirrored, MatrixScan* total) {
  __shared__ SharedSquare mirror;
  __shared__ double of_warps[kSquareWarps][3];
  const int down = divide_up(matrix.rows, kSquare);
  const int squares = down * divide_up(matrix.cols, kSquare);
  MatrixScan found;
  for (auto square = static_cast<int>(blockIdx.x); square < squares; square += gridDim.x) {
    const int top = square % down * kSquare;
    const int left = square / down * kSquare;
    if (!mirrored) {
      visit_square(matrix, top, left,
                   [&](int i, int j) { found.include(matrix.at<T>(top + i, left + j)); });
    } else if (top >= left) {
      visit_square(matrix, left, top,
                   [&](int i, int j) { mirror[j][i] = matrix.at<T>(left + i, top + j); });
      __syncthreads();
      visit_square(matrix, top, left, [&](int i, int j) {
        const double value = matrix.at<T>(top + i, left + j);
        if (top + i >= left + j) found.include_pair(value, mirror[i][j], top + i == left + j);
      });
      __syncthreads();
    }
  }

  for (int apart = kWarpSize / 2; apart > 0; apart /= 2) {
    found.merge({__shfl_xor_sync(kWholeWarp, found.largest, apart),
                 __shfl_xor_sync(kWholeWarp, found.squares, apart),
                 __shfl_xor_sync(kWholeWarp, found.asymmetry, apart)});
  }
  if (threadIdx.x == 0) {
    of_warps[threadIdx.y][0] = found.largest;
    of_warps[threadIdx.y][1] = found.squares;
    of_warps[threadIdx.y][2] = found.asymmetry;
  }
  __syncthreads();
  if (threadIdx.x != 0 || threadIdx.y != 0) return;
  for (int warp = 1; warp < kSquareWarps; ++warp) {
    found.merge({of_warps[warp][0], of_warps[warp][1], of_warps[warp][2]});
  }
  raise_to(&total->largest, found.largest);
  atomicAdd(&total->squares, found.squares);
  raise_to(&total->asymmetry, found.asymmetry);
}

Grid grid_of_squares(const Matrix& matrix) {
  return {grid_over(matrix.cols, matrix.rows, kSquare, kSquare).blocks,
          dim3(kSquare, kSquareWarps)};
}

}  // namespace

void launch_copy(Queue& queue, const Copy& copy) {
  const double read = copy.from.bytes() / (copy.part == Part::all ? 1 : 2);
  copy.with_type([&]<class T>(T*) {
    launch(queue, {"copy_squares", Cost{read + copy.to.bytes()}}, copy_squares<T>,
           grid_of_squares(copy.to), copy);
  });
}

void launch_fill(Queue& queue, const Fill& fill) {
  launch(queue, {"fill_squares", {.bytes = fill.to.bytes()}}, fill_squares,
         grid_of_squares(fill.to), fill);
}

MatrixScan launch_scan(Queue& queue, const Matrix& matrix, bool mirrored) {
  const int squares = divide_up(matrix.rows, kSquare) * divide_up(matrix.cols, kSquare);
  // An odd number of blocks shares out the squares below the diagonal evenly.
  const Grid grid{dim3(lesser(squares, queue.multiprocessors() * 12 - 1)),
                  dim3(kSquare, kSquareWarps)};
  auto* total = queue.scratch<MatrixScan>(1);
  queue.zero(total, sizeof(MatrixScan));
  launch(queue, {"scan_squares", {.bytes = matrix.bytes()}},
         matrix.dtype == DType::f32 ? scan_squares<float> : scan_squares<double>, grid, matrix,
         mirrored, total);
  return queue.read(total);
}

}  // namespace warplight::ops::solver
