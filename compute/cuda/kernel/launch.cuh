#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::cuda {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kWholeWarp = 0xFFFFFFFFU;

struct Grid {
  dim3 blocks;
  dim3 threads;
  int shared_bytes = 0;
};

/// Launches a kernel, times it under `label`, and throws if the launch is refused.
template <class... Parameters, class... Arguments>
void launch(Queue& queue, const Label& label, void (*kernel)(Parameters...), const Grid& grid,
            const Arguments&... arguments) {
  if (grid.blocks.x == 0 || grid.blocks.y == 0) return;
  queue.load(reinterpret_cast<const void*>(kernel), grid.shared_bytes);
  queue.timed(label, [&] {
    kernel<<<grid.blocks, grid.threads, grid.shared_bytes, queue.stream()>>>(arguments...);
    queue.check_launch(label.name);
  });
}

/// `across` × `down` blocks. A grid is at most 65535 high, so taller ones continue along z: read
/// the position with block_row(), and expect a few blocks past the end.
inline dim3 blocks_of(int across, int down) {
  const int layers = greater(divide_up(down, 65'535), 1);
  return {static_cast<unsigned>(across), static_cast<unsigned>(divide_up(down, layers)),
          static_cast<unsigned>(layers)};
}

__device__ __forceinline__ int block_column() { return static_cast<int>(blockIdx.x); }
__device__ __forceinline__ int block_row() {
  return static_cast<int>(blockIdx.z * gridDim.y + blockIdx.y);
}

/// One thread for each cell of a `width` × `height` grid. A warp lies along a row, so its
/// accesses are neighbours in memory.
inline Grid grid_over(int width, int height, int block_width = kWarpSize, int block_height = 8) {
  return {blocks_of(divide_up(width, block_width), divide_up(height, block_height)),
          dim3(block_width, block_height)};
}

__device__ __forceinline__ int thread_x() {
  return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}
__device__ __forceinline__ int thread_y() {
  return static_cast<int>(block_row() * blockDim.y + threadIdx.y);
}

/// One thread for each of `count` items.
inline Grid grid_along(std::int64_t count, int threads = 256) {
  return {dim3(static_cast<unsigned>(divide_up<std::int64_t>(count, threads))), dim3(threads)};
}

__device__ __forceinline__ std::int64_t thread_index() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

/// The block's dynamic shared memory, aligned for 16-byte accesses.
template <class T>
__device__ __forceinline__ T* dynamic_shared() {
  extern __shared__ float4 dynamic_shared_memory[];
  return reinterpret_cast<T*>(dynamic_shared_memory);
}

/// N neighbouring numbers that move in one instruction, if their size is a power of two up to 16.
template <class T, int N>
struct alignas((N & (N - 1)) == 0 ? lesser<std::size_t>(N * sizeof(T), 16) : sizeof(T)) Pack {
  T lanes[N];

  __device__ __forceinline__ T& operator[](int lane) { return lanes[lane]; }
  __device__ __forceinline__ const T& operator[](int lane) const { return lanes[lane]; }
};

/// Reads a Pack from an address that is aligned for it.
template <int N, class T>
__device__ __forceinline__ Pack<T, N> load_pack(const T* from) {
  return *reinterpret_cast<const Pack<T, N>*>(from);
}

template <int N, class T>
__device__ __forceinline__ void store_pack(T* to, const Pack<T, N>& pack) {
  *reinterpret_cast<Pack<T, N>*>(to) = pack;
}

/// Cuts `rows` into bands that each take a fraction of a second even on a small card, and calls
/// `work(first, count)` for each under one label. One row takes `row_operations` simple steps.
template <class Work>
void in_bands(Queue& queue, const Label& label, int rows, double row_operations, const Work& work) {
  constexpr double kOperationsPerLaunch = 4e10;
  constexpr int kRowMultiple = 8;
  const double fitting = lesser<double>(kOperationsPerLaunch / row_operations, rows);
  const int band = round_up(greater(static_cast<int>(fitting), 1), kRowMultiple);
  // Alone, a launch times itself, and so keeps the loading of its kernel off the clock.
  if (band >= rows) return work(0, rows);
  queue.timed(label, [&] {
    for (int first = 0; first < rows; first += band) {
      if (first > 0) queue.checkpoint();
      work(first, lesser(band, rows - first));
    }
  });
}

}  // namespace warplight::cuda
