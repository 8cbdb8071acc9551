// Hopper's tensor cores. One thread has the copy engine keep a ring of slabs full, and two groups
// of four warps have the tensor cores multiply them where they lie. Blocks work in pairs, and each
// fetches half of the lines that they have in common. They stay for tile after tile, so the next
// slabs arrive while the sums are stored.

#include "compute/cuda/kernel/early_launch.cuh"
#include "compute/ops/matrix/matmul/wgmma_stores.cuh"
#include "compute/ops/matrix/slice/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace hopper;

/// The thread that fetches has a whole group, whose registers go to the others.
constexpr int kThreads = (kGroups + 1) * kGroupThreads;
constexpr int kSwizzleAlignment = 1024;
constexpr int kSharedBytes = sizeof(Ring) + kSwizzleAlignment;
constexpr int kPairLines = kPair * kOwnLines;

__device__ int place_in_pair() { return static_cast<int>(blockIdx.x % kPair); }

/// Calls `visit(own, common)` with the first lines of each of this block's tiles.
template <int CommonLines, class Visit>
__device__ __forceinline__ void for_own_tiles(const Work& work, const Visit& visit) {
#pragma unroll 1
  for (int tile = blockIdx.x / kPair; tile < work.plan.whole_tiles; tile += gridDim.x / kPair) {
    const auto [row, column] = work.plan.position_of<8>(tile);
    visit(work.first_line + row * kPairLines + place_in_pair() * kOwnLines, column * CommonLines);
  }
}

template <Precision Format, int CommonLines>
__device__ __forceinline__ void fill_slabs(const Work& work, Ring& ring) {
  constexpr int kTerms = kBoxRowBytes / bytes_of(Format);
  const int half = place_in_pair() * (CommonLines / kPair);
  unsigned turn = 0;
  for_own_tiles<CommonLines>(work, [&](int own, int common) {
    for (int step = 0; step < work.plan.slabs; ++step, ++turn) {
      Slab& slab = ring.slabs[turn % kSlabs];
      Barrier& filled = ring.filled[turn % kSlabs];
      ring.emptied[turn % kSlabs].wait((turn / kSlabs + 1) % 2);
      filled.arrive_expecting((kOwnLines + CommonLines) * kBoxRowBytes);
      fetch_box_for_both(slab.common[half], work.common, step * kTerms, common + half, filled);
      if constexpr (is_turned(Format)) {
#pragma unroll
        for (int line = 0; line < kOwnLines; line += kBoxColumns)
          fetch_box(slab.own[line], work.own, own + line, step * kTerms, filled);
      } else {
        fetch_box(slab.own, work.own, step * kTerms, own, filled);
      }
    }
  });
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
                         b + (half * kMostCommonLines / 2 * kBoxRowBytes + byte) / 16, byte > 0);
    close_product_group();
    await_half_product(part);
#pragma unroll
    for (int i = 0; i < 64; ++i) sums[64 * half + i] += part[i];
  }
}

/// A thread's operands for the four instructions of a turned slab.
__device__ __forceinline__ void load_turned(const Slab& slab, Quad (&operands)[4]) {
  const int column = turned_column();
  const auto* box = reinterpret_cast<const unsigned(*)[kBoxColumns]>(slab.own) +
                    column / kBoxColumns * kBoxColumns;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const int term = 4 * i + static_cast<int>(threadIdx.x) % 4;
    const auto pair = load_pack<2>(&box[term][swizzled(term, column % kBoxColumns)]);
    operands[i / 2][i % 2 * 2] = pair[0];
    operands[i / 2][i % 2 * 2 + 1] = pair[1];
  }
}

template <Precision Format, int CommonLines>
__device__ __forceinline__ void multiply_slabs(const Work& work, Ring& ring) {
  constexpr int kStepsPerStore = 4;
  constexpr bool kAwaitsEachSlab = awaits_each_slab(Format);
  // The shuffle shows the compiler that a whole warp has the same one.
  const int group = __shfl_sync(kWholeWarp, threadIdx.x / kGroupThreads, 0);
  const auto give_back = [&](unsigned turn) {
    const unsigned block = threadIdx.x % kGroupThreads;
    if (block < kPair) ring.emptied[turn % kSlabs].arrive_in(block);
  };
  Sums<Format> sums = {};
  Stores<Format, CommonLines> stores(work, ring);
  unsigned turn = 0;
  for_own_tiles<CommonLines>(work, [&](int own, int common) {
    if constexpr (Format == Precision::fp8) {
#pragma unroll
      for (float& sum : sums) sum = 0;
    }
#pragma unroll 1
    for (int step = 0; step < work.plan.slabs; ++step, ++turn) {
      const Slab& slab = ring.slabs[turn % kSlabs];
      const std::uint64_t a = describe_rows(slab.own[group * kGroupLines]);
      const std::uint64_t b = describe_rows(slab.common);
      ring.filled[turn % kSlabs].wait(turn / kSlabs % 2);
      if constexpr (Format == Precision::fp8) {
        add_slab_in_f32(sums, a, b);
      } else if constexpr (is_turned(Format)) {
        Quad operands[4];
        load_turned(slab, operands);
        open_product_group();
#pragma unroll
        for (int i = 0; i < 4; ++i)
          start_tf32_product<CommonLines>(sums, operands[i], b + 2 * i, step > 0 || i > 0);
        close_product_group();
        await_sums<Format>(sums);
      } else {
        open_product_group();
#pragma unroll
        for (int i = 0; i < 4; ++i)
          start_product<Format, CommonLines>(sums, a + 2 * i, b + 2 * i, step > 0 || i > 0);
        close_product_group();
        await_all_but_last_group();
      }
      if (kAwaitsEachSlab || step > 0) give_back(kAwaitsEachSlab ? turn : turn - 1);
      if (step % kStepsPerStore == kStepsPerStore - 1) stores.store_one_held();
    }
    if constexpr (!kAwaitsEachSlab) {
      await_sums<Format>(sums);
      give_back(turn - 1);
    }
    stores.take(sums, own, common);
  });
  stores.finish();
  await_sent_boxes<0>();
}

template <Precision Format, int CommonLines>
__global__ void __cluster_dims__(kPair, 1, 1) __launch_bounds__(kThreads, 1)
    matmul_wgmma(const __grid_constant__ Work work) {
  std::byte* room = dynamic_shared<std::byte>();
  Ring& ring = *reinterpret_cast<Ring*>(room + -shared_address(room) % kSwizzleAlignment);
  if (threadIdx.x < kSlabs) {
    ring.filled[threadIdx.x].start(1);
    ring.emptied[threadIdx.x].start(kGroups * kPair);
  }
  sync_cluster();
  await_earlier_kernel();
  if (threadIdx.x < kGroups * kGroupThreads) {
    grow_registers<232>();
    multiply_slabs<Format, CommonLines>(work, ring);
  } else {
    shrink_registers<40>();
    if (threadIdx.x == kGroups * kGroupThreads) fill_slabs<Format, CommonLines>(work, ring);
  }
  // A block must outlive the last arrival that its partner sends it.
  sync_cluster();
}

struct TileKernel {
  void (*run)(Work);
  int common_lines;
  int pairs;  ///< That run at once.
};

template <Precision Format, int CommonLines>
TileKernel tile_kernel(Queue& queue) {
  TileKernel kernel{matmul_wgmma<Format, CommonLines>, CommonLines, 0};
  queue.load(reinterpret_cast<const void*>(kernel.run), kSharedBytes);
  const cudaLaunchConfig_t launch{dim3(kPair), dim3(kThreads), kSharedBytes, nullptr, nullptr, 0};
  cudaOccupancyMaxActiveClusters(&kernel.pairs, kernel.run, &launch);
  queue.check_launch("matmul_wgmma");
  kernel.pairs = greater(kernel.pairs, 1);
  return kernel;
}

/// A last wave of a few tiles takes as long as a full one, and narrower tiles may fill it better.
template <Precision Format>
TileKernel quickest_kernel(Queue& queue, int own_lines, int common_lines) {
  constexpr int kNarrow = Format == Precision::fp8 ? kMostCommonLines : 224;
  const TileKernel wide = tile_kernel<Format, kMostCommonLines>(queue);
  const auto time_with = [&](int lines) {
    const std::int64_t tiles =
        std::int64_t{divide_up(own_lines, kPairLines)} * divide_up(common_lines, lines);
    return static_cast<double>(lines * divide_up<std::int64_t>(tiles, wide.pairs));
  };
  return time_with(kNarrow) < 0.95 * time_with(kMostCommonLines)
             ? tile_kernel<Format, kNarrow>(queue)
             : wide;
}

Work prepared_work(Queue& queue, const Product& product, Precision precision, int common_lines) {
  Work work{};
  if (is_turned(precision)) {
    // The copy engine rounds to tf32 by itself, so a factor is copied only to align its rows.
    work.own = tensor_map(with_aligned_rows(queue, product.b), kBoxColumns, BoxElement::tf32);
    work.common =
        tensor_map(with_aligned_rows(queue, product.a), common_lines / kPair, BoxElement::tf32);
  } else {
    work.factors = launch_round_factors(queue, product, precision);
    work.own = tensor_map(work.factors.a.numbers, kOwnLines, BoxElement::as_stored);
    work.common =
        tensor_map(work.factors.b_transposed.numbers, common_lines / kPair, BoxElement::as_stored);
  }
  work.sends_boxes = suits_tensor_map(product.c);
  if (work.sends_boxes) work.c_boxes = tensor_map(product.c, kWarpLines, BoxElement::as_stored);
  work.c = product.c;
  return work;
}

}  // namespace

void launch_matmul_wgmma(Queue& queue, const Product& product, Precision precision) {
  constexpr double kSpeed = 256;
  const int own_lines = is_turned(precision) ? product.columns() : product.rows();
  const int common_lines = is_turned(precision) ? product.rows() : product.columns();
  const TileKernel kernel = with_format(precision, [&](auto format) {
    return quickest_kernel<decltype(format)::value>(queue, own_lines, common_lines);
  });
  const int across = divide_up(common_lines, kernel.common_lines);
  const int slabs = divide_up(product.depth(), kBoxRowBytes / bytes_of(precision));
  // One row, since the rounding and the product overlap.
  const Label label{"round and matmul_wgmma", product.cost()};
  queue.timed(label, [&] {
    Work work = prepared_work(queue, product, precision, kernel.common_lines);
    in_bands(queue, label, divide_up(own_lines, kPairLines),
             1.0 * kPairLines * common_lines * product.depth() / kSpeed, [&](int first, int down) {
               work.first_line = first * kPairLines;
               work.plan = {
                   .down = down, .across = across, .slabs = slabs, .whole_tiles = down * across};
               // No more pairs than the waves need, so that each wave is the same block of tiles.
               const int pairs = divide_up(down * across, divide_up(down * across, kernel.pairs));
               launch_early(queue, label.name, kernel.run,
                            {dim3(kPair * pairs), kThreads, kSharedBytes}, work);
             });
  });
}

}  // namespace warplight::ops
