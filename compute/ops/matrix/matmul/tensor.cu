// Tensor cores. One mma instruction has a warp multiply 16 rows by 8 columns over 32 bytes of
// terms: 32 in fp8 or int8, 16 in f16 or bf16, and 8 in tf32. Counted in bytes the formats are laid
// out alike, so they differ only in that instruction.

#include "compute/cuda/kernel/tensor_cores.cuh"
#include "compute/ops/matrix/matmul/pipeline.cuh"
#include "compute/ops/matrix/matmul/rounding.cuh"
#include "compute/ops/matrix/matmul/tiles.cuh"

namespace warplight::ops {
namespace {

using namespace cuda;

/// Each warp makes 64×64 sums. A slab holds `DepthBytes` of each row of both factors.
template <int WarpsDown, int WarpsAcross, int DepthBytes, int Stages, int BlocksAtOnce>
struct TensorTileOf {
  using Number = float;
  static constexpr int kWarpSide = 64;
  static constexpr int kWarpsAcross = WarpsAcross;
  static constexpr int kRows = WarpsDown * kWarpSide;
  static constexpr int kColumns = WarpsAcross * kWarpSide;
  static constexpr int kDepthBytes = DepthBytes;
  static constexpr int kStages = Stages;
  static constexpr int kThreads = WarpsDown * WarpsAcross * kWarpSize;
  static constexpr int kBlocksAtOnce = BlocksAtOnce;
  static constexpr int kSharedBytes = Stages * (kRows + kColumns) * DepthBytes;
};

using TensorTile = TensorTileOf<2, 2, 64, 4, 2>;

template <Precision Format>
__device__ __forceinline__ void multiply_blocks([[maybe_unused]] float (&sums)[4],
                                                [[maybe_unused]] const Quad& a,
                                                [[maybe_unused]] unsigned b0,
                                                [[maybe_unused]] unsigned b1) {
#if __CUDA_ARCH__ >= 800
#define WARPLIGHT_MMA(shape, type)                                      \
  asm("mma.sync.aligned." shape ".row.col.f32." type "." type           \
      ".f32 "                                                           \
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])      \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1))
  if constexpr (Format == Precision::tf32) WARPLIGHT_MMA("m16n8k8", "tf32");
  if constexpr (Format == Precision::f16) WARPLIGHT_MMA("m16n8k16", "f16");
  if constexpr (Format == Precision::bf16) WARPLIGHT_MMA("m16n8k16", "bf16");
#if __CUDA_ARCH__ >= 890 && WARPLIGHT_KNOWS_FP8
  if constexpr (Format == Precision::fp8) WARPLIGHT_MMA("m16n8k32", "e4m3");
#endif
#undef WARPLIGHT_MMA
#elif __CUDA_ARCH__ >= 750
  // Turing has only f16, and takes half of the terms at a time.
#pragma unroll
  for (int half = 0; half < 2 && Format == Precision::f16; ++half) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[2 * half]), "r"(a[2 * half + 1]), "r"(half == 0 ? b0 : b1));
  }
#endif
}

template <Precision Format>
class TensorWorker {
 public:
  using Tile = TensorTile;
  static constexpr int kSteps = Tile::kDepthBytes / 32;
  static constexpr int kBlocks = Tile::kWarpSide / 16;

  struct Operands {
    Quad a[kBlocks];
    Quad b[kBlocks];
  };

  __device__ TensorWorker(const RoundedFactors& factors, const Tiling<Tile>::Share& share)
      : stride_(factors.a.numbers.stride),
        a_rows_left_(factors.a.numbers.height - share.top - copied_row()),
        b_rows_left_(factors.b_transposed.numbers.height - share.left - copied_row()),
        slabs_left_(share.slabs) {
    const std::ptrdiff_t start = copied_row() * stride_ + copied_chunk() * 16 +
                                 std::ptrdiff_t{share.first_slab} * Tile::kDepthBytes;
    a_ = factors.a.numbers.row(share.top) + start;
    b_ = factors.b_transposed.numbers.row(share.left) + start;
  }

  __device__ __forceinline__ void fetch(int stage) {
    copy_rows<Tile::kRows>(slab_of(stage), a_, a_rows_left_);
    copy_rows<Tile::kColumns>(slab_of(stage) + Tile::kRows * kChunks, b_, b_rows_left_);
    a_ += Tile::kDepthBytes;
    b_ += Tile::kDepthBytes;
    --slabs_left_;
  }

  __device__ __forceinline__ Operands load(int stage, int step) const {
    const unsigned lane = threadIdx.x % kWarpSize;
    const uint4* a = slab_of(stage) + place(top() + lane % 16, 2 * step + lane / 16);
    const uint4* b = slab_of(stage) + place(Tile::kRows + left() + lane / 16 * 8 + lane % 8,
                                            2 * step + lane / 8 % 2);
    Operands operands;
#pragma unroll
    for (int i = 0; i < kBlocks; ++i) {
      operands.a[i] = load_blocks(a + i * 16 * kChunks);
      operands.b[i] = load_blocks(b + i * 16 * kChunks);
    }
    return operands;
  }

  __device__ __forceinline__ void multiply(const Operands& operands) {
#pragma unroll
    for (int i = 0; i < kBlocks; ++i) {
#pragma unroll
      for (int j = 0; j < 2 * kBlocks; ++j) {
        const Quad& b = operands.b[j / 2];
        if constexpr (Format == Precision::int8) {
          multiply_bytes<true>(sums_[i][j], operands.a[i], b[j % 2 * 2], b[j % 2 * 2 + 1]);
        } else {
          multiply_blocks<Format>(sums_[i][j], operands.a[i], b[j % 2 * 2], b[j % 2 * 2 + 1]);
        }
      }
    }
  }

  // Of each 16×8 block, a thread has two neighbours in one row, and the two that lie 8 rows below.
  __device__ __forceinline__ void store(const TileTarget<float>& target,
                                        const RoundedFactors& factors,
                                        const Tiling<Tile>::Share& share) const {
    const unsigned lane = threadIdx.x % kWarpSize;
#pragma unroll
    for (int i = 0; i < 2 * kBlocks; ++i) {
#pragma unroll
      for (int j = 0; j < 2 * kBlocks; ++j) {
        const int row = top() + i * 8 + lane / 4;
        const int column = left() + j * 8 + lane % 4 * 2;
        target.store(row, column,
                     pair_of<Format>(&sums_[i / 2][j][i % 2 * 2], factors, share.top + row,
                                     share.left + column));
      }
    }
  }

 private:
  static constexpr int kChunks = Tile::kDepthBytes / 16;
  static constexpr int kRowsAtOnce = Tile::kThreads / kChunks;

  static __device__ int copied_row() { return threadIdx.x / kChunks; }
  static __device__ int copied_chunk() { return threadIdx.x % kChunks; }
  static __device__ int top() {
    return threadIdx.x / kWarpSize / Tile::kWarpsAcross * Tile::kWarpSide;
  }
  static __device__ int left() {
    return threadIdx.x / kWarpSize % Tile::kWarpsAcross * Tile::kWarpSide;
  }

  static __device__ uint4* slab_of(int stage) {
    return dynamic_shared<uint4>() + stage * (Tile::kRows + Tile::kColumns) * kChunks;
  }

  /// Where a 16-byte chunk lies in a slab. Each row has its chunks in another order, so that the
  /// same chunk of eight rows covers all the banks. The pattern repeats every eight rows.
  static __device__ unsigned place(unsigned row, unsigned chunk) {
    return row * kChunks + (chunk ^ (row * kChunks / 8 % kChunks));
  }

  template <int Rows>
  __device__ __forceinline__ void copy_rows(uint4* slab, const std::byte* from,
                                            int rows_left) const {
    uint4* to = slab + place(copied_row(), copied_chunk());
    const int rows = slabs_left_ > 0 ? rows_left : 0;
#pragma unroll
    for (int row = 0; row < Rows; row += kRowsAtOnce) {
      start_copy(to + row * kChunks, from + row * stride_, row < rows);
    }
  }

  const std::byte* a_;
  const std::byte* b_;
  std::ptrdiff_t stride_;
  int a_rows_left_;
  int b_rows_left_;
  int slabs_left_;
  SumOf<Format> sums_[kBlocks][2 * kBlocks][4] = {};
};

template <Precision Format>
__global__ void __launch_bounds__(TensorTile::kThreads, TensorTile::kBlocksAtOnce)
    matmul_tensor(RoundedFactors factors, Tiling<TensorTile> tiling) {
  const auto share = tiling.share();
  TensorWorker<Format> worker(factors, share);
  run_pipeline<TensorTile::kStages>(worker, share.slabs);
  worker.store(tiling.target(), factors, share);
}

}  // namespace

void launch_matmul_tensor(Queue& queue, const Product& product, Precision precision) {
  constexpr double kSpeed = 32;
  const RoundedFactors factors = launch_round_factors(queue, product, precision);
  const auto kernel =
      with_format(precision, [](auto format) { return matmul_tensor<decltype(format)::value>; });
  launch_tiles(queue, "matmul_tensor", kernel, factors, product,
               static_cast<int>(factors.a.numbers.stride / TensorTile::kDepthBytes), kSpeed);
}

}  // namespace warplight::ops
