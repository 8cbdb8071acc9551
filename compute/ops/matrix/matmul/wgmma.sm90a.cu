// Hopper's tensor cores. Here no thread touches a factor. One thread has the copy engine keep a
// ring of slabs full, and two groups of four warps have the tensor cores multiply them where they
// lie. Blocks work in pairs, one above the other, and each fetches half of the slab of B that they
// share. They stay for tile after tile, so the next slabs arrive while the sums are stored.

#include "compute/cuda/kernel/tensor_map.hpp"
#include "compute/ops/matrix/matmul/hopper.cuh"
#include "compute/ops/matrix/matmul/rounding.cuh"
#include "compute/ops/matrix/matmul/tile_plan.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;
using namespace hopper;

constexpr int kPair = 2;
constexpr int kGroups = 2;
constexpr int kGroupThreads = 4 * kWarpSize;
constexpr int kGroupRows = 64;
constexpr int kWarpRows = 16;
constexpr int kBlockRows = kGroups * kGroupRows;
constexpr int kBlockColumns = 256;
/// In fp8 the thread that fetches has a whole group, whose registers go to the others.
constexpr int threads_for(Precision format) {
  return kGroups * kGroupThreads + (format == Precision::fp8 ? kGroupThreads : kWarpSize);
}
constexpr int kSlabs = 4;
constexpr int kBoxColumns = kBoxRowBytes / sizeof(float);

struct Slab {
  std::byte a[kBlockRows][kBoxRowBytes];
  std::byte b[kBlockColumns][kBoxRowBytes];
};

struct Ring {
  Slab slabs[kSlabs];
  float outgoing[kBlockRows / kWarpRows][2][kWarpRows][kBoxColumns];
  Barrier filled[kSlabs];
  Barrier emptied[kSlabs];
};

constexpr int kSwizzleAlignment = 1024;

struct Work {
  CUtensorMap a;
  CUtensorMap b_transposed;
  CUtensorMap c_boxes;  ///< Only if the rows of C start on 16 bytes.
  bool sends_boxes;
  RoundedFactors factors;
  View c;
  int first_row;  ///< Of this launch's band.
  TilePlan plan;  ///< Of the tiles that a pair makes.
};

__device__ unsigned place_in_pair() { return blockIdx.x % kPair; }

/// Calls `work(top, left)` for each of this block's tiles.
template <class Visit>
__device__ __forceinline__ void for_own_tiles(const Work& work, const Visit& visit) {
#pragma unroll 1
  for (int tile = blockIdx.x / kPair; tile < work.plan.whole_tiles; tile += gridDim.x / kPair) {
    const auto [row, column] = work.plan.position_of(tile);
    visit(work.first_row + (row * kPair + static_cast<int>(place_in_pair())) * kBlockRows,
          column * kBlockColumns);
  }
}

template <Precision Format>
__device__ __forceinline__ void fill_slabs(const Work& work, Ring& ring) {
  constexpr int kTerms = kBoxRowBytes / bytes_of(Format);
  const int half = static_cast<int>(place_in_pair()) * (kBlockColumns / kPair);
  unsigned turn = 0;
  for_own_tiles(work, [&](int top, int left) {
    for (int step = 0; step < work.plan.slabs; ++step, ++turn) {
      Slab& slab = ring.slabs[turn % kSlabs];
      Barrier& filled = ring.filled[turn % kSlabs];
      ring.emptied[turn % kSlabs].wait((turn / kSlabs + 1) % 2);
      filled.arrive_expecting(sizeof(Slab));
      fetch_box(slab.a, work.a, step * kTerms, top, filled);
      fetch_box_for_both(slab.b[half], work.b_transposed, step * kTerms, left + half, filled);
    }
  });
}

/// Where a column of a box lies in one of its rows.
__device__ int swizzled(int row, int column) { return column ^ (row % 8 * 4); }

// A warp lays its 16 rows of sums out in one box while the copy engine writes the other. If the
// engine cannot write C, the warp does, a row at a time.
template <Precision Format>
__device__ __forceinline__ void store_sums(const Work& work, Ring& ring, const Sums<Format>& sums,
                                           int top, int left) {
  const int lane = threadIdx.x % kWarpSize;
#pragma unroll
  for (int part = 0; part < kBlockColumns / kBoxColumns; ++part, left += kBoxColumns) {
    auto& box = ring.outgoing[threadIdx.x / kWarpSize][part % 2];
    if (lane == 0) await_sent_boxes<1>();
    __syncwarp();
    // Of each 8 columns, a thread has two neighbours in one row, and the two that lie 8 rows below.
#pragma unroll
    for (int i = 0; i < kBoxColumns / 4; ++i) {
      const int row = i % 2 * 8 + lane / 4;
      const int column = i / 2 * 8 + lane % 4 * 2;
      store_pack(&box[row][swizzled(lane / 4, column)],
                 pair_of<Format>(sums + part * kBoxColumns / 2 + 2 * i, work.factors, top + row,
                                 left + column));
    }
    if (work.sends_boxes) publish_shared();
    __syncwarp();
    if (work.sends_boxes) {
      if (lane == 0) send_box(work.c_boxes, left, top, box);
    } else if (left + lane < work.c.width) {
      float values[kWarpRows];
#pragma unroll
      for (int row = 0; row < kWarpRows; ++row) values[row] = box[row][swizzled(row, lane)];
#pragma unroll
      for (int row = 0; row < kWarpRows; ++row) {
        if (top + row < work.c.height) work.c.row<float>(top + row)[left + lane] = values[row];
      }
    }
  }
}

// In fp8, the tensor cores keep only about 14 bits of a sum, and cut off the rest: a sum of 8192
// positive terms comes out 13% short. So they add up only one slab, and that is added in f32.
// There are registers for such a second sum of half the columns at a time.
__device__ __forceinline__ void add_slab_in_f32(float (&sums)[128], std::uint64_t a,
                                                std::uint64_t b) {
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    float part[64];
    open_product_group();
#pragma unroll
    for (int byte = 0; byte < kBoxRowBytes; byte += 32)
      start_half_product(part, a + byte / 16,
                         b + (half * kBlockColumns / 2 * kBoxRowBytes + byte) / 16, byte > 0);
    close_product_group();
    await_half_product(part);
#pragma unroll
    for (int i = 0; i < 64; ++i) sums[64 * half + i] += part[i];
  }
}

template <Precision Format>
__device__ __forceinline__ void multiply_slabs(const Work& work, Ring& ring) {
  // The shuffle shows the compiler that a whole warp has the same one.
  const int group = __shfl_sync(kWholeWarp, threadIdx.x / kGroupThreads, 0);
  const auto give_back = [&](unsigned turn) {
    const unsigned block = threadIdx.x % kGroupThreads;
    if (block < kPair) ring.emptied[turn % kSlabs].arrive_in(block);
  };
  Sums<Format> sums = {};
  unsigned turn = 0;
  for_own_tiles(work, [&](int top, int left) {
    if constexpr (Format == Precision::fp8) {
#pragma unroll
      for (float& sum : sums) sum = 0;
    }
#pragma unroll 1
    for (int step = 0; step < work.plan.slabs; ++step, ++turn) {
      const Slab& slab = ring.slabs[turn % kSlabs];
      const std::uint64_t a = describe_rows(slab.a[group * kGroupRows]);
      const std::uint64_t b = describe_rows(slab.b);
      ring.filled[turn % kSlabs].wait(turn / kSlabs % 2);
      if constexpr (Format == Precision::fp8) {
        add_slab_in_f32(sums, a, b);
        give_back(turn);
      } else {
        open_product_group();
#pragma unroll
        for (int byte = 0; byte < kBoxRowBytes; byte += 32) {
          start_product<Format>(sums, a + byte / 16, b + byte / 16, step > 0 || byte > 0);
        }
        close_product_group();
        await_all_but_last_group();
        if (step > 0) give_back(turn - 1);
      }
    }
    if constexpr (Format != Precision::fp8) {
      await_sums<Format>(sums);
      give_back(turn - 1);
    }
    store_sums<Format>(work, ring, sums,
                       top + static_cast<int>(threadIdx.x / kWarpSize) * kWarpRows, left);
  });
  await_sent_boxes<0>();
}

template <Precision Format>
__global__ void __cluster_dims__(kPair, 1, 1) __launch_bounds__(threads_for(Format), 1)
    matmul_wgmma(const __grid_constant__ Work work) {
  std::byte* room = dynamic_shared<std::byte>();
  Ring& ring = *reinterpret_cast<Ring*>(room + -shared_address(room) % kSwizzleAlignment);
  if (threadIdx.x < kSlabs) {
    ring.filled[threadIdx.x].start(1);
    ring.emptied[threadIdx.x].start(kGroups * kPair);
  }
  sync_cluster();
  if (threadIdx.x < kGroups * kGroupThreads) {
    if constexpr (Format == Precision::fp8) grow_registers<232>();
    multiply_slabs<Format>(work, ring);
  } else {
    if constexpr (Format == Precision::fp8) shrink_registers<40>();
    if (threadIdx.x == kGroups * kGroupThreads) fill_slabs<Format>(work, ring);
  }
  // A block must outlive the last arrival that its partner sends it.
  sync_cluster();
}

int resident_pairs(Queue& queue, void (*kernel)(Work), int threads, int shared_bytes) {
  queue.load(reinterpret_cast<const void*>(kernel), shared_bytes);
  cudaLaunchConfig_t launch{};
  launch.gridDim = kPair;
  launch.blockDim = threads;
  launch.dynamicSmemBytes = shared_bytes;
  int pairs = 0;
  cudaOccupancyMaxActiveClusters(&pairs, kernel, &launch);
  queue.check_launch("matmul_wgmma");
  return greater(pairs, 1);
}

}  // namespace

void launch_matmul_wgmma(Queue& queue, const Product& product, Precision precision) {
  constexpr double kSpeed = 256;
  constexpr int kSharedBytes = sizeof(Ring) + kSwizzleAlignment;
  constexpr int kPairRows = kPair * kBlockRows;
  const auto kernel =
      with_format(precision, [](auto format) { return matmul_wgmma<decltype(format)::value>; });
  const int pairs = resident_pairs(queue, kernel, threads_for(precision), kSharedBytes);

  // The copy engine rounds to tf32 by itself, so it can read A as it is.
  const bool is_tf32 = precision == Precision::tf32;
  Work work{};
  work.factors.b_transposed = launch_round_factor(queue, product.b, Factor::b, precision);
  work.factors.a = is_tf32 && suits_tensor_map(product.a)
                       ? RoundedFactor{product.a}
                       : launch_round_factor(queue, product.a, Factor::a, precision);
  const ConstView& a = work.factors.a.numbers;
  const ConstView& b = work.factors.b_transposed.numbers;
  const BoxElement element = is_tf32 ? BoxElement::tf32 : BoxElement::as_stored;
  work.a = tensor_map(a, kBlockRows, element);
  work.b_transposed = tensor_map(b, kBlockColumns / kPair, element);
  work.sends_boxes = suits_tensor_map(product.c);
  if (work.sends_boxes) work.c_boxes = tensor_map(product.c, kWarpRows, BoxElement::as_stored);
  work.c = product.c;

  const Label label{"matmul_wgmma", product.cost()};
  const int across = divide_up(product.columns(), kBlockColumns);
  const int slabs = divide_up(b.width * size_of(b.dtype), kBoxRowBytes);
  in_bands(queue, label, divide_up(product.rows(), kPairRows),
           kPairRows * product.terms_per_row() / kSpeed, [&](int first, int down) {
             work.first_row = first * kPairRows;
             work.plan = {
                 .down = down, .across = across, .slabs = slabs, .whole_tiles = down * across};
             launch(queue, label, kernel,
                    {dim3(kPair * lesser(pairs, down * across)), dim3(threads_for(precision)),
                     kSharedBytes},
                    work);
           });
}

}  // namespace warplight::ops
