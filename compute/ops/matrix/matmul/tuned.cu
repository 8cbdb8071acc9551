// Register tiles. A thread that keeps 8×8 sums in registers reads 8 + 8 numbers from shared
// memory for 64 multiplications, so nearly every instruction that it issues is arithmetic.

#include "compute/ops/matrix/matmul/pipeline.cuh"
#include "compute/ops/matrix/matmul/tiles.cuh"
#include "compute/ops/matrix/slice/kernels.hpp"
#include "compute/ops/matrix/transpose/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

/// A block is WarpsDown × WarpsAcross warps, a warp is 4×8 threads, and a thread makes
/// ThreadRows × ThreadColumns sums. A slab holds `Depth` terms of each.
template <class T, int ThreadRows, int ThreadColumns, int WarpsDown, int WarpsAcross, int Depth,
          int Stages, int BlocksAtOnce>
struct RegisterTile {
  using Number = T;
  static constexpr int kThreadRows = ThreadRows;
  static constexpr int kThreadColumns = ThreadColumns;
  static constexpr int kLanesDown = 4;
  static constexpr int kLanesAcross = 8;
  static constexpr int kWarpsAcross = WarpsAcross;
  static constexpr int kRows = WarpsDown * kLanesDown * ThreadRows;
  static constexpr int kColumns = WarpsAcross * kLanesAcross * ThreadColumns;
  static constexpr int kDepth = Depth;
  static constexpr int kStages = Stages;
  static constexpr int kThreads = WarpsDown * WarpsAcross * kWarpSize;
  static constexpr int kBlocksAtOnce = BlocksAtOnce;
  static constexpr int kSharedBytes = Stages * Depth * (kRows + kColumns) * sizeof(T);
};

using SingleTile = RegisterTile<float, 8, 8, 4, 2, 16, 3, 2>;
/// With half the barriers. Only the largest cards hold two such blocks.
using DeepSingleTile = RegisterTile<float, 8, 8, 4, 2, 32, 3, 2>;
using DoubleTile = RegisterTile<double, 8, 8, 4, 1, 8, 3, 2>;

/// With A transposed, term k of every sum comes from row k of both. Rows start on 16 bytes.
struct AlignedFactors {
  ConstView a_transposed;
  ConstView b;
};

/// A thread's part in copying slab after slab of a strip of a factor, `Width` columns wide.
template <class Tile, int Width>
class StripReader {
 public:
  using T = typename Tile::Number;

  __device__ StripReader(const ConstView& factor, int left, int first_row)
      : stride_(factor.stride) {
    // What lies past the edge only reaches sums that are not stored, so any readable place will do.
    const int column = left + own_column() < factor.width ? left + own_column() : 0;
    next_ = factor.row(first_row + own_row()) + column * sizeof(T);
    rows_left_ = factor.height - first_row - own_row();
  }

  template <bool Asynchronous>
  __device__ __forceinline__ void copy_slab(T (&slab)[Tile::kDepth][Width]) {
#pragma unroll
    for (int row = 0; row < Tile::kDepth; row += kRowsAtOnce) {
      T* to = &slab[own_row() + row][own_column()];
      const auto* from = reinterpret_cast<const T*>(next_);
      if constexpr (Asynchronous) {
        start_copy(to, from, row < rows_left_);
      } else {
        store_pack(to, row < rows_left_ ? load_pack<kPack>(from) : Pack<T, kPack>{});
      }
      next_ += kRowsAtOnce * stride_;
    }
    rows_left_ -= Tile::kDepth;
  }

 private:
  static constexpr int kPack = 16 / sizeof(T);
  static constexpr int kRowsAtOnce = Tile::kThreads / (Width / kPack);
  static_assert(Tile::kDepth % kRowsAtOnce == 0);

  static __device__ int own_row() { return threadIdx.x / (Width / kPack); }
  static __device__ int own_column() { return threadIdx.x % (Width / kPack) * kPack; }

  const std::byte* next_;
  std::ptrdiff_t stride_;
  int rows_left_;
};

/// One thread's sums. Its rows and columns come in packs of 16 bytes, which alternate with those
/// of the other threads, so that a warp reads one unbroken run of shared memory.
template <class Tile>
class RegisterWorker {
 public:
  using T = typename Tile::Number;
  static constexpr int kSteps = Tile::kDepth;
  static constexpr int kPack = 16 / sizeof(T);

  struct Operands {
    Pack<T, kPack> a[Tile::kThreadRows / kPack];
    Pack<T, kPack> b[Tile::kThreadColumns / kPack];
  };

  __device__ RegisterWorker(const AlignedFactors& factors,
                            const typename Tiling<Tile>::Share& share)
      : a_reader_(factors.a_transposed, share.top, share.first_slab * Tile::kDepth),
        b_reader_(factors.b, share.left, share.first_slab * Tile::kDepth) {
    // Shared memory serves a 16-byte read in half the time if threads ask for it in pairs. In this
    // zigzag, each four neighbours share two packs of A and two of B.
    const unsigned lane = threadIdx.x % kWarpSize;
    const unsigned warp = threadIdx.x / kWarpSize;
    top_ = warp / Tile::kWarpsAcross * Tile::kLanesDown * Tile::kThreadRows +
           (lane / 16 * 2 + lane % 2) * kPack;
    left_ = warp % Tile::kWarpsAcross * Tile::kLanesAcross * Tile::kThreadColumns +
            lane / 2 % Tile::kLanesAcross * kPack;
  }

  template <bool Asynchronous = true>
  __device__ __forceinline__ void fetch(int stage) {
    Slab& slab = dynamic_shared<Slab>()[stage];
    a_reader_.template copy_slab<Asynchronous>(slab.a);
    b_reader_.template copy_slab<Asynchronous>(slab.b);
  }

  __device__ __forceinline__ Operands load(int stage, int step) const {
    const Slab& slab = dynamic_shared<Slab>()[stage];
    Operands operands;
#pragma unroll
    for (int i = 0; i < Tile::kThreadRows; i += kPack) {
      operands.a[i / kPack] = load_pack<kPack>(&slab.a[step][row_of(i)]);
    }
#pragma unroll
    for (int j = 0; j < Tile::kThreadColumns; j += kPack) {
      operands.b[j / kPack] = load_pack<kPack>(&slab.b[step][column_of(j)]);
    }
    return operands;
  }

  __device__ __forceinline__ void multiply(const Operands& operands) {
#pragma unroll
    for (int i = 0; i < Tile::kThreadRows; ++i) {
#pragma unroll
      for (int n = 0; n < Tile::kThreadColumns; ++n) {
        // Going back and forth, each instruction shares an operand with the one before it, and
        // spares the register file that read.
        const int j = i % 2 == 0 ? n : Tile::kThreadColumns - 1 - n;
        sums_[i][j] += operands.a[i / kPack][i % kPack] * operands.b[j / kPack][j % kPack];
      }
    }
  }

  __device__ __forceinline__ void store(const TileTarget<T>& target) const {
#pragma unroll
    for (int i = 0; i < Tile::kThreadRows; ++i) {
#pragma unroll
      for (int j = 0; j < Tile::kThreadColumns; j += kPack) {
        Pack<T, kPack> pack;
#pragma unroll
        for (int n = 0; n < kPack; ++n) pack[n] = sums_[i][j + n];
        target.store(row_of(i), column_of(j), pack);
      }
    }
  }

 private:
  struct Slab {
    T a[Tile::kDepth][Tile::kRows];
    T b[Tile::kDepth][Tile::kColumns];
  };

  __device__ int row_of(int i) const {
    return top_ + i / kPack * kPack * Tile::kLanesDown + i % kPack;
  }
  __device__ int column_of(int j) const { return left_ + j * Tile::kLanesAcross; }

  StripReader<Tile, Tile::kRows> a_reader_;
  StripReader<Tile, Tile::kColumns> b_reader_;
  int top_;
  int left_;
  T sums_[Tile::kThreadRows][Tile::kThreadColumns] = {};
};

// The block stands idle while each slab comes from memory.
template <class Tile>
__global__ void __launch_bounds__(Tile::kThreads, Tile::kBlocksAtOnce)
    matmul_registers(AlignedFactors factors, Tiling<Tile> tiling) {
  const auto share = tiling.share();
  RegisterWorker<Tile> worker(factors, share);
#pragma unroll 1
  for (int slab = 0; slab < share.slabs; ++slab) {
    worker.template fetch<false>(0);
    __syncthreads();
#pragma unroll 2
    for (int step = 0; step < Tile::kDepth; ++step) worker.multiply(worker.load(0, step));
    __syncthreads();
  }
  worker.store(tiling.target());
}

template <class Tile>
__global__ void __launch_bounds__(Tile::kThreads, Tile::kBlocksAtOnce)
    matmul_tuned(AlignedFactors factors, Tiling<Tile> tiling) {
  const auto share = tiling.share();
  RegisterWorker<Tile> worker(factors, share);
  run_pipeline<Tile::kStages>(worker, share.slabs);
  worker.store(tiling.target());
}

// Rearranging takes time in proportion to n², against the product's n³, and in return one kernel
// without edge cases serves every size at full speed.
AlignedFactors align_factors(Queue& queue, const Product& product) {
  const View a_transposed =
      queue.scratch_image(product.c.dtype, product.rows(), product.depth(), 1);
  const ConstView b = with_aligned_rows(queue, product.b);
  launch_transpose_tuned(queue, product.a, a_transposed);
  return {a_transposed, b};
}

template <class Tile>
void launch_register_tiles(Queue& queue, const char* name,
                           void (*kernel)(AlignedFactors, Tiling<Tile>), const Product& product) {
  // Most cards do f64 at a small fraction of their f32 rate.
  const double speed = product.c.dtype == DType::f32 ? 16 : 1;
  launch_tiles(queue, name, kernel, align_factors(queue, product), product,
               divide_up(product.depth(), Tile::kDepth), speed);
}

template <class T>
using TileOf = std::conditional_t<std::is_same_v<T, float>, SingleTile, DoubleTile>;

}  // namespace

void launch_matmul_registers(Queue& queue, const Product& product) {
  with_real_type(product.c.dtype, [&]<class T>(T) {
    launch_register_tiles(queue, "matmul_registers", matmul_registers<TileOf<T>>, product);
  });
}

void launch_matmul_tuned(Queue& queue, const Product& product) {
  if (product.c.dtype == DType::f32 &&
      queue.shared_bytes_limit() >= 2 * DeepSingleTile::kSharedBytes)
    return launch_register_tiles(queue, "matmul_tuned", matmul_tuned<DeepSingleTile>, product);
  with_real_type(product.c.dtype, [&]<class T>(T) {
    launch_register_tiles(queue, "matmul_tuned", matmul_tuned<TileOf<T>>, product);
  });
}

}  // namespace warplight::ops
