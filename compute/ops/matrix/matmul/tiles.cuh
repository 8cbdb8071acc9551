#pragma once

// Hands out the tiles of a product to the blocks of a kernel, and collects what they make.

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/matrix/matmul/kernels.hpp"
#include "compute/ops/matrix/matmul/tile_plan.hpp"

namespace warplight::ops {

/// Where a block's sums go: a corner of C, or room for a slice.
template <class T>
struct TileTarget {
  T* corner;
  int pitch;
  int rows;
  int columns;

  /// Stores what lies within the target of N sums side by side. `column` is a multiple of N.
  template <int N>
  __device__ __forceinline__ void store(int row, int column, const cuda::Pack<T, N>& sums) const {
    if (row >= rows) return;
    T* to = corner + std::int64_t{row} * pitch + column;
    if (pitch % N == 0) {
      if (column < columns) cuda::store_pack(to, sums);
      return;
    }
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (column + i < columns) to[i] = sums[i];
    }
  }
};

/// The work of one launch, in tiles of Tile::kRows × Tile::kColumns.
template <class Tile>
struct Tiling {
  using T = typename Tile::Number;
  static constexpr int kArea = Tile::kRows * Tile::kColumns;

  View c;
  int first_row;  ///< Of this launch's band, in the whole product.
  TilePlan plan;
  T* slice_sums;

  struct Share {
    int top;  ///< In the whole product.
    int left;
    int first_slab;
    int slabs;
  };

  /// What this block is to do.
  __device__ __forceinline__ Share share() const {
    const int slice = cuda::block_column() - plan.whole_tiles;
    const int tile = slice < 0 ? cuda::block_column() : plan.whole_tiles + slice / plan.slices;
    const int first = slice < 0 ? 0 : slice % plan.slices * plan.slabs_per_slice;
    const auto [row, column] = plan.position_of(tile);
    return {first_row + row * Tile::kRows, column * Tile::kColumns, first,
            slice < 0 ? plan.slabs : lesser(plan.slabs_per_slice, plan.slabs - first)};
  }

  __device__ __forceinline__ TileTarget<T> corner_of(int tile) const {
    const auto [row, column] = plan.position_of(tile);
    const int top = row * Tile::kRows;
    const int left = column * Tile::kColumns;
    return {c.row<T>(top) + left, c.width, c.height - top, c.width - left};
  }

  __device__ __forceinline__ TileTarget<T> target() const {
    const int slice = cuda::block_column() - plan.whole_tiles;
    if (slice < 0) return corner_of(cuda::block_column());
    return {slice_sums + slice * kArea, Tile::kColumns, Tile::kRows, Tile::kColumns};
  }
};

// Adding the slices in order, and not by atomics, gives the same result on every run.
template <class Tile>
__global__ void add_tile_slices(Tiling<Tile> tiling) {
  using T = typename Tile::Number;
  constexpr int kArea = Tiling<Tile>::kArea;
  const int tile = cuda::block_row();
  const int index = cuda::thread_x();
  const int row = index / Tile::kColumns;
  const int column = index % Tile::kColumns;
  const TileTarget<T> target = tiling.corner_of(tiling.plan.whole_tiles + tile);
  if (row >= target.rows || column >= target.columns) return;
  const T* slices = tiling.slice_sums + tile * tiling.plan.slices * kArea + index;
  T sum = 0;
#pragma unroll 8
  for (int slice = 0; slice < tiling.plan.slices; ++slice) sum += slices[slice * kArea];
  target.store(row, column, cuda::Pack<T, 1>{sum});
}

/// Runs `kernel(factors, tiling)` over a product whose sums take `slabs` steps. The kernel does
/// `speed` terms in the time of one simple operation.
template <class Tile, class Factors>
void launch_tiles(cuda::Queue& queue, const char* name, void (*kernel)(Factors, Tiling<Tile>),
                  const Factors& factors, const Product& product, int slabs, double speed) {
  using T = typename Tile::Number;
  constexpr int kArea = Tiling<Tile>::kArea;
  constexpr int kFewestSlabs = 4;
  constexpr double kLongTile = 128;  // Simple operations for each sum.
  const cuda::Label label{name, product.cost()};
  T* slice_sums = nullptr;
  int room = 0;

  const auto make_band = [&](int first, int down) {
    TilePlan plan = plan_tiles(down, divide_up(product.columns(), Tile::kColumns), slabs,
                               kFewestSlabs, queue.multiprocessors() * Tile::kBlocksAtOnce);
    if (product.depth() / speed >= kLongTile) plan = evened_out(plan, queue.multiprocessors());
    const int slices = plan.blocks() - plan.whole_tiles;
    if (slices > room) {
      room = slices;
      slice_sums = queue.scratch<T>(room * kArea);
    }
    const int top = first * Tile::kRows;
    const Tiling<Tile> tiling{product.c.band(top, lesser(down * Tile::kRows, product.rows() - top)),
                              top, plan, slice_sums};
    cuda::launch(queue, label, kernel, {dim3(plan.blocks()), Tile::kThreads, Tile::kSharedBytes},
                 factors, tiling);
    const double bytes = 1.0 * (slices + plan.sliced_tiles()) * kArea * sizeof(T);
    cuda::launch(queue, {"add_tile_slices", Cost{bytes}}, add_tile_slices<Tile>,
                 {dim3(kArea / 256, plan.sliced_tiles()), 256}, tiling);
  };
  cuda::in_bands(queue, label, divide_up(product.rows(), Tile::kRows),
                 Tile::kRows * product.terms_per_row() / speed, make_band);
}

}  // namespace warplight::ops
