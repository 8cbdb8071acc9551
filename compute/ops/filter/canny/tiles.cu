// Brightness, blur, gradient and crests, one after the other within a tile of shared memory. As
// passes they would move 29 bytes for each pixel of a grey image, and here they move two.

#include "compute/cuda/kernel/occupancy.cuh"
#include "compute/ops/filter/canny/kernels.hpp"
#include "compute/ops/filter/run.cuh"

namespace warplight::ops {
namespace {

using namespace cuda;
using separable::kRun;
using separable::Weighted;

constexpr int kSide = 64;  // Of the blurred tile. Each of the two stencils after that takes a ring.
constexpr int kResults = kSide - 4;
constexpr int kThreads = kSide * kSide / kRun;

/// The rows are an odd number of 16 bytes long, for lanes that go down them.
template <int Most>
struct Tile {
  static constexpr int kMargin = round_up(Most, kRun);
  static constexpr int kRows = kSide + 2 * Most;
  static constexpr int kPitch = kSide + 4;

  float gray[kRows][kPitch + 2 * kMargin];
  float along[kRows][kPitch];
};

/// Shared memory as the image of which it holds the part from (`left`, `top`).
template <int Pitch>
__device__ __forceinline__ View as_part_of(const View& image, float (*rows)[Pitch], int left,
                                           int top) {
  return {reinterpret_cast<std::byte*>(&rows[0][0] - (std::ptrdiff_t{top} * Pitch + left)),
          DType::f32,
          image.width,
          image.height,
          1,
          Pitch * sizeof(float)};
}

template <class T, int Most>
__global__ void __launch_bounds__(kThreads, blocks_at_once(Most <= 18 ? 3 : 2, kThreads))
    find_crests(const __grid_constant__ Canny canny) {
  using Own = Tile<Most>;
  Own& tile = *dynamic_shared<Own>();
  const View& out = canny.out;
  const int left = block_column() * kResults - 2;
  const int top = block_row() * kResults - 2;
  if (top + 2 >= out.height) return;
  const int radius = canny.weights.radius;
  const float* weights = canny.weights.at + radius;

  constexpr int kLoadedRows = kThreads / Own::kRows;  // It is as wide as it is high.
  if (threadIdx.x < kLoadedRows * Own::kRows) {
    const int column = static_cast<int>(threadIdx.x % Own::kRows) - Most;
    const int x = clamp_to(left + column, 0, out.width - 1);
    const auto load = [&](int channels) {
#pragma unroll
      for (int i = 0; i < Own::kRows; i += kLoadedRows) {
        const int row = i + static_cast<int>(threadIdx.x / Own::kRows);
        const float gray =
            brightness_at<T>(canny, channels, x, clamp_to(top - Most + row, 0, out.height - 1));
        if (row < Own::kRows) tile.gray[row][Own::kMargin + column] = gray;
      }
    };
    canny.in.channels == 1 ? load(1) : load(canny.in.channels);
  }
  __syncthreads();

  float run[kRun];
#pragma unroll 1
  for (int item = threadIdx.x; item < Own::kRows * kSide / kRun; item += kThreads) {
    const int row = item % Own::kRows;
    const int x = item / Own::kRows * kRun;
    separable::fold_along<Weighted, Most>(&tile.gray[row][Own::kMargin + x], radius, weights, run);
    separable::store_run(&tile.along[row][x], run);
  }
  __syncthreads();

  // Each array is used again once it has been read.
  const int column = threadIdx.x % kSide;
  const int first = threadIdx.x / kSide * kRun;
  separable::fold_down<Weighted, Most, Own::kPitch>(&tile.along[Most + first][column], radius,
                                                    weights, run);
  auto* smooth = tile.gray + 1;
  auto* sizes = tile.along;
#pragma unroll
  for (int i = 0; i < kRun; ++i) smooth[first + i][column] = run[i];
  __syncthreads();

  // Beyond the image, the blurred edge repeats.
  const int x = left + column;
  if (left < 0 || top < 0 || left + kSide > out.width || top + kSide > out.height) {
    const int twin = clamp_to(x, 0, out.width - 1) - left;
    for (int row = first; row < first + kRun; ++row) {
      const int twin_row = clamp_to(top + row, 0, out.height - 1) - top;
      if (twin != column || twin_row != row) smooth[row][column] = smooth[twin_row][twin];
    }
    __syncthreads();
  }

  const int inner = clamp_to(column, 1, kSide - 2);
#pragma unroll
  for (int i = 0; i < kRun; ++i) {
    const int row = first + i;
    run[i] =
        slope_of(smooth[row - 1] + inner, smooth[row] + inner, smooth[row + 1] + inner, -1, 0, 1)
            .size();
  }
#pragma unroll
  for (int i = 0; i < kRun; ++i) sizes[first + i][column] = run[i];
  __syncthreads();

  if (column < 2 || column >= kSide - 2 || x >= out.width) return;
  unsigned steep = 0;
  std::uint8_t* edges = out.row<std::uint8_t>(top + first) + x;
#pragma unroll
  for (int i = 0; i < kRun; ++i) {
    if (first + i < 2 || first + i >= lesser(kSide - 2, out.height - top)) continue;
    if (run[i] >= canny.low)
      steep |= 1U << i;
    else
      edges[i * out.stride] = kNoEdge;
  }
  for (; steep != 0; steep &= steep - 1) {
    const int i = lowest_bit_of(steep);
    edges[i * out.stride] =
        edge_at(as_part_of(out, smooth, left, top), as_part_of(out, sizes, left, top), x,
                top + first + i, canny.low, canny.high);
  }
}

template <int Most>
bool launch_tiles(Queue& queue, const Canny& canny) {
  if (canny.weights.radius > Most ||
      static_cast<int>(sizeof(Tile<Most>)) > queue.shared_bytes_limit())
    return false;
  const Grid grid{
      blocks_of(divide_up(canny.out.width, kResults), divide_up(canny.out.height, kResults)),
      kThreads, sizeof(Tile<Most>)};
  with_pixel_type(canny.in.dtype, [&]<class T>(T) {
    launch(queue, {"find_crests", Cost{canny.in.bytes() + canny.out.bytes()}}, find_crests<T, Most>,
           grid, canny);
  });
  return true;
}

}  // namespace

bool launch_crests_in_tiles(Queue& queue, const Canny& canny) {
  return launch_tiles<6>(queue, canny) || launch_tiles<12>(queue, canny) ||
         launch_tiles<18>(queue, canny) || launch_tiles<24>(queue, canny) ||
         launch_tiles<31>(queue, canny);
}

}  // namespace warplight::ops
