#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/table/statistics/kernels.hpp"

namespace warplight::ops {
namespace {

constexpr int kSide = 16;
constexpr int kThreads = kSide * kSide;
constexpr int kBatch = 128;  // Rows in shared memory at a time.
constexpr int kPatch = 4;    // A thread sums kPatch × kPatch products.
constexpr int kTeams = kPatch * kPatch;

// A block makes one 16×16 tile of the products, from its share of the rows. A library's product
// would need the terms written out first, and would give a result this small to few threads. Here
// sixteen teams each take every sixteenth row, and each member holds a patch of the tile in
// registers, so that eight reads of shared memory feed sixteen multiplications.
__global__ void multiply_terms(Design design, RowChoice rows, double* products) {
  if (blockIdx.y > blockIdx.z) return;
  __shared__ double sides[2][kBatch][kSide];
  const int first_terms[2] = {static_cast<int>(blockIdx.y) * kSide,
                              static_cast<int>(blockIdx.z) * kSide};
  const int last_side = blockIdx.y == blockIdx.z ? 0 : 1;
  const int member = threadIdx.x % kSide;
  const int team = threadIdx.x / kSide;
  const int top = member / kPatch;
  const int left = member % kPatch;

  double sums[kPatch][kPatch] = {};
  for (std::int64_t first = std::int64_t{kBatch} * blockIdx.x; first < design.table.rows;
       first += std::int64_t{kBatch} * gridDim.x) {
    for (int side = 0; side <= last_side; ++side) {
      const bool exists = first_terms[side] + member < design.count;
      const DesignTerm term = design.terms[exists ? first_terms[side] + member : 0];
#pragma unroll
      for (int i = 0; i < kBatch; i += kTeams) {
        const auto row =
            static_cast<int>(lesser<std::int64_t>(first + i + team, design.table.rows - 1));
        const double number = term.of(design.table.row(row));
        sides[side][i + team][member] =
            exists && row == first + i + team && rows.has(row) ? number : 0;
      }
    }
    __syncthreads();
    for (int i = team; i < kBatch; i += kTeams) {
#pragma unroll
      for (int y = 0; y < kPatch; ++y) {
#pragma unroll
        for (int x = 0; x < kPatch; ++x)
          sums[y][x] += sides[0][i][top + y * kPatch] * sides[last_side][i][left + x * kPatch];
      }
    }
    __syncthreads();
  }

  // The teams' tiles fill the shared memory exactly. Each thread adds up one element of them all.
  auto* tiles = reinterpret_cast<double(*)[kSide][kSide]>(sides);
#pragma unroll
  for (int y = 0; y < kPatch; ++y) {
#pragma unroll
    for (int x = 0; x < kPatch; ++x) tiles[team][top + y * kPatch][left + x * kPatch] = sums[y][x];
  }
  __syncthreads();
  double sum = 0;
  for (int tile = 0; tile < kTeams; ++tile) sum += tiles[tile][team][member];
  const int y = first_terms[0] + team;
  const int x = first_terms[1] + member;
  if (y <= x && x < design.count) atomicAdd(products + y * design.count + x, sum);
}

}  // namespace

void launch_gram(cuda::Queue& queue, const Design& design, const RowChoice& rows,
                 double* products) {
  const int tiles = divide_up(design.count, kSide);
  const int shares = lesser(divide_up(design.table.rows, kBatch),
                            divide_up(12 * queue.multiprocessors(), tiles * (tiles + 1) / 2));
  const double cells = 1.0 * design.table.rows * design.count;
  cuda::launch(queue, {"multiply terms", {8 * cells, cells * (design.count + 1), DType::f64}},
               multiply_terms, {dim3(shares, tiles, tiles), kThreads}, design, rows, products);
}

}  // namespace warplight::ops

using namespace warplight::ops;
WARPLIGHT_FOLD(FindMoments);
WARPLIGHT_EACH(CopyFinite);
WARPLIGHT_EACH(ReadQuartiles);
