#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/matrix/transpose/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

// A warp reads 32 neighbours, but writes to 32 different rows.
template <class T>
__global__ void transpose_naive(ConstView in, View out) {
  const int x = thread_x();
  const int y = thread_y();
  if (x < in.width && y < in.height) out.row<T>(x)[y] = in.row<T>(y)[x];
}

constexpr int kRowsAtOnce = 8;

// The tile turns in shared memory, so that both reads and writes run along rows. A column of the
// tile lies in one bank, which serves one thread at a time, unless `Padding` shifts each row to
// the next.
template <class T, int Padding>
__global__ void transpose_shared(ConstView in, View out) {
  __shared__ T tile[kWarpSize][kWarpSize + Padding];
  const int left = block_column() * kWarpSize;
  const int top = block_row() * kWarpSize;
  const int lane = static_cast<int>(threadIdx.x);

  for (int y = static_cast<int>(threadIdx.y); y < kWarpSize; y += kRowsAtOnce) {
    if (left + lane < in.width && top + y < in.height) {
      tile[y][lane] = in.row<T>(top + y)[left + lane];
    }
  }
  __syncthreads();
  for (int x = static_cast<int>(threadIdx.y); x < kWarpSize; x += kRowsAtOnce) {
    if (left + x < in.width && top + lane < in.height) {
      out.row<T>(left + x)[top + lane] = tile[lane][x];
    }
  }
}

/// A square of `Side` pixels, each of `Units` values of type Unit. Global memory is accessed in
/// words of at least four bytes, which may run into the padding at the end of an image's row.
template <class Unit, int Units, int Side>
struct Square {
  static constexpr int kUnitsPerWord = greater<int>(4 / sizeof(Unit), 1);
  static constexpr int kRowWords = Side * Units / kUnitsPerWord;
  using Word = Pack<Unit, kUnitsPerWord>;
};

constexpr int kSquareThreads = 512;

// Memory answers after some 500 ns, and is kept busy only by many requests at once. So the tile is
// larger, and each thread asks for all its words before it uses the first.
template <class Unit, int Units, int Side>
__global__ void __launch_bounds__(kSquareThreads) transpose_tuned(ConstView in, View out) {
  using Tile = Square<Unit, Units, Side>;
  using Word = typename Tile::Word;
  constexpr int kTurns = Side * Tile::kRowWords / kSquareThreads;
  __shared__ Word tile[Side][Tile::kRowWords + 1];

  // Neighbouring blocks write neighbouring memory, which matters more than reading it.
  const int top = block_column() * Side;
  const int left = block_row() * Side;
  if (left >= in.width) return;
  const int rows = lesser(in.height - top, Side);
  const int columns = lesser(in.width - left, Side);

  Word words[kTurns] = {};
#pragma unroll
  for (int turn = 0; turn < kTurns; ++turn) {
    const unsigned index = turn * kSquareThreads + threadIdx.x;
    const int y = index / Tile::kRowWords;
    const int unit = index % Tile::kRowWords * Tile::kUnitsPerWord;
    if (y < rows && unit < columns * Units) {
      words[turn] = load_pack<Tile::kUnitsPerWord>(in.row<Unit>(top + y) + left * Units + unit);
    }
  }
#pragma unroll
  for (int turn = 0; turn < kTurns; ++turn) {
    const unsigned index = turn * kSquareThreads + threadIdx.x;
    tile[index / Tile::kRowWords][index % Tile::kRowWords] = words[turn];
  }
  __syncthreads();

#pragma unroll
  for (int turn = 0; turn < kTurns; ++turn) {
    const unsigned index = turn * kSquareThreads + threadIdx.x;
    const int x = index / Tile::kRowWords;
    const int unit = index % Tile::kRowWords * Tile::kUnitsPerWord;
    Word word;
#pragma unroll
    for (int i = 0; i < Tile::kUnitsPerWord; ++i) {
      const auto* row = reinterpret_cast<const Unit*>(tile[(unit + i) / Units]);
      word[i] = row[x * Units + (unit + i) % Units];
    }
    if (x < columns && unit < rows * Units) {
      store_pack(out.row<Unit>(left + x) + top * Units + unit, word);
    }
  }
}

template <class Unit, int Units, int Side>
void launch_squares(Queue& queue, const ConstView& in, const View& out) {
  const Grid grid{blocks_of(divide_up(in.height, Side), divide_up(in.width, Side)), kSquareThreads};
  launch(queue, {"transpose_tuned", Cost{2 * in.bytes()}}, transpose_tuned<Unit, Units, Side>, grid,
         in, out);
}

/// Calls `work(T{})` with a type of the same size as a matrix's elements.
template <class Work>
void with_element_bits(DType dtype, const Work& work) {
  if (size_of(dtype) == 4) return work(std::uint32_t{});
  if (size_of(dtype) == 8) return work(std::uint64_t{});
  return work(uint4{});
}

template <int Padding>
void launch_padded_by(Queue& queue, const char* name, const ConstView& in, const View& out) {
  const Grid grid{grid_over(in.width, in.height, kWarpSize, kWarpSize).blocks,
                  dim3(kWarpSize, kRowsAtOnce)};
  with_element_bits(in.dtype, [&]<class T>(T) {
    launch(queue, {name}, transpose_shared<T, Padding>, grid, in, out);
  });
}

}  // namespace

void launch_transpose_naive(Queue& queue, const ConstView& in, const View& out) {
  with_element_bits(in.dtype, [&]<class T>(T) {
    launch(queue, {"transpose_naive"}, transpose_naive<T>, grid_over(in.width, in.height), in, out);
  });
}

void launch_transpose_shared(Queue& queue, const ConstView& in, const View& out) {
  launch_padded_by<0>(queue, "transpose_shared", in, out);
}

void launch_transpose_padded(Queue& queue, const ConstView& in, const View& out) {
  launch_padded_by<1>(queue, "transpose_padded", in, out);
}

void launch_transpose_tuned(Queue& queue, const ConstView& in, const View& out) {
  switch (size_of(in.dtype) * in.channels) {
    case 1: return launch_squares<std::uint8_t, 1, 128>(queue, in, out);
    case 2: return launch_squares<std::uint16_t, 1, 64>(queue, in, out);
    case 3: return launch_squares<std::uint8_t, 3, 64>(queue, in, out);
    case 4: return launch_squares<std::uint32_t, 1, 64>(queue, in, out);
    case 6: return launch_squares<std::uint16_t, 3, 64>(queue, in, out);
    case 8: return launch_squares<std::uint64_t, 1, 64>(queue, in, out);
    case 12: return launch_squares<std::uint32_t, 3, 32>(queue, in, out);
    default: return launch_squares<uint4, 1, 32>(queue, in, out);
  }
}

}  // namespace warplight::ops
