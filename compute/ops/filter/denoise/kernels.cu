// One kernel for both filters, since the bilateral filter is non-local means with patches of one
// pixel. A block loads its tile into shared memory, and each thread owns a few rows of one column.
//
// For each offset, a thread finds the squared differences down its column once. Neighbouring
// patches share them: they are summed down the column in registers, and across by warp shuffles. So
// the outer lanes of a warp only help, and make no results.

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/filter/denoise/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

/// What a pixel holds in the tile. Unused colours are zero, and alpha is the last of four.
template <int Colours, bool ByAlpha>
struct Form {
  static constexpr int kColours = Colours;
  static constexpr bool kByAlpha = ByAlpha;
  using Pixel = Pack<float, Colours == 1 ? 1 : 4>;
};

template <int Patch>
struct Plan {
  static constexpr int kWarps = Patch == 0 ? 4 : 8;
  static constexpr int kRows = 4;  // For each thread.
  static constexpr int kBlockRows = kWarps * kRows;
  static constexpr int kBlockColumns = kWarpSize - 2 * Patch;

  WARPLIGHT_PORTABLE static int tile_width(int radius) { return kWarpSize + 2 * radius; }
  WARPLIGHT_PORTABLE static int tile_pixels(int radius) {
    return tile_width(radius) * (kBlockRows + 2 * (radius + Patch));
  }
};

template <class F>
__device__ typename F::Pixel pixel_at(const Denoising& job, int x, int y) {
  typename F::Pixel pixel{};
  x = inside(x, job.in.width, job.border);
  y = inside(y, job.in.height, job.border);
  if (x < 0 || y < 0) return pixel;
#pragma unroll
  for (int c = 0; c < F::kColours; ++c) {
    if (c < job.colours) pixel[c] = job.in.at<float>(x, y, c);
  }
  if constexpr (F::kByAlpha) {
    pixel[3] = job.in.at<float>(x, y, job.colours) / full_scale(job.in.dtype);
  }
  return pixel;
}

// The hardware's own approximation, without exp2f's care for results too small to matter here.
__device__ __forceinline__ float two_to_the(float power) {
  float result;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(power));
  return result;
}

/// The sums of one thread. They are of differences from its own pixels, so they stay small.
template <class F, int Patch>
struct Sums {
  using Pixel = typename F::Pixel;
  static constexpr int kRows = Plan<Patch>::kRows;
  static constexpr int kColumn = kRows + 2 * Patch;

  float shifts[kRows][F::kColours];
  float weights[kRows];

  __device__ __forceinline__ void add(const Sums& other) {
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
      weights[i] += other.weights[i];
#pragma unroll
      for (int c = 0; c < F::kColours; ++c) shifts[i][c] += other.shifts[i][c];
    }
  }

  __device__ __forceinline__ void add(const Pixel (&own)[kColumn], const Pixel* others, int pitch,
                                      float likeness, float power) {
    Pixel apart[kColumn];
    float squares[kColumn];
#pragma unroll
    for (int i = 0; i < kColumn; ++i) {
      apart[i] = others[i * pitch];
#pragma unroll
      for (int c = 0; c < F::kColours; ++c) {
        apart[i][c] -= own[i][c];
        squares[i] = c == 0 ? apart[i][c] * apart[i][c] : squares[i] + apart[i][c] * apart[i][c];
      }
    }
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
      float column = squares[i];
#pragma unroll
      for (int row = 1; row <= 2 * Patch; ++row) column += squares[i + row];
      float patch = column;
#pragma unroll
      for (int step = 1; step <= Patch; ++step) {
        patch +=
            __shfl_up_sync(kWholeWarp, column, step) + __shfl_down_sync(kWholeWarp, column, step);
      }
      float weight = two_to_the(power - likeness * patch);
      if constexpr (F::kByAlpha) weight *= apart[i + Patch][3];
      weights[i] += weight;
#pragma unroll
      for (int c = 0; c < F::kColours; ++c) shifts[i][c] += weight * apart[i + Patch][c];
    }
  }
};

template <class F, int Patch>
__global__ void __launch_bounds__(kWarpSize* Plan<Patch>::kWarps)
    weigh_neighbours(const __grid_constant__ Denoising job, int first_row, int end_row) {
  using P = Plan<Patch>;
  using Pixel = typename F::Pixel;
  const int lane = threadIdx.x;
  const int radius = job.radius;
  const int pitch = P::tile_width(radius);
  const int left = block_column() * P::kBlockColumns - Patch;
  const int top = first_row + block_row() * P::kBlockRows;
  Pixel* tile = dynamic_shared<Pixel>();
  for (int i = threadIdx.y * kWarpSize + lane; i < P::tile_pixels(radius);
       i += kWarpSize * P::kWarps) {
    tile[i] = pixel_at<F>(job, left - radius + i % pitch, top - radius - Patch + i / pitch);
  }
  __syncthreads();

  const Pixel* column = tile + (threadIdx.y * P::kRows + radius) * pitch + radius + lane;
  Pixel own[P::kRows + 2 * Patch];
#pragma unroll
  for (int i = 0; i < P::kRows + 2 * Patch; ++i) own[i] = column[i * pitch];
  Sums<F, Patch> sums{};
  for (int dy = -radius; dy <= radius; ++dy) {
    // Summing each row apart keeps the rounding of a wide search small.
    Sums<F, Patch> row{};
#pragma unroll 1
    for (int dx = -radius; dx <= radius; ++dx) {
      row.add(own, column + dy * pitch + dx, pitch, job.likeness,
              -job.nearness * static_cast<float>(dx * dx + dy * dy));
    }
    sums.add(row);
  }

  const int x = left + lane;
  if (lane < Patch || lane >= kWarpSize - Patch || x >= job.out.width) return;
#pragma unroll
  for (int i = 0; i < P::kRows; ++i) {
    const int y = top + threadIdx.y * P::kRows + i;
    if (y >= end_row) return;
    const float share = __frcp_rn(sums.weights[i] + Denoising::kOwnWeight);
    float results[4];
#pragma unroll
    for (int c = 0; c < F::kColours; ++c) {
      results[c] = own[i + Patch][c] + sums.shifts[i][c] * share;
    }
#pragma unroll 1
    for (int c = 0; c < job.in.channels; ++c) {
      job.out.set(x, y, c, c < job.colours ? results[c] : job.in.at<float>(x, y, c));
    }
  }
}

template <class F, int Patch>
void launch_weighing(Queue& queue, const Denoising& job) {
  using P = Plan<Patch>;
  const Label label{"weigh_neighbours"};
  const int side = 2 * job.radius + 1;
  const int shared_bytes = P::tile_pixels(job.radius) * static_cast<int>(sizeof(typename F::Pixel));
  in_bands(
      queue, label, job.in.height, 4.0 * side * side * job.in.width, [&](int first, int count) {
        const dim3 blocks =
            blocks_of(divide_up(job.in.width, P::kBlockColumns), divide_up(count, P::kBlockRows));
        launch(queue, label, weigh_neighbours<F, Patch>,
               {blocks, dim3(kWarpSize, P::kWarps), shared_bytes}, job, first, first + count);
      });
}

template <class F>
void launch_form(Queue& queue, const Denoising& job) {
  constexpr void (*kByPatch[Denoising::kMostPatchRadius + 1])(Queue&, const Denoising&) = {
      launch_weighing<F, 0>, launch_weighing<F, 1>, launch_weighing<F, 2>, launch_weighing<F, 3>};
  kByPatch[job.patch_radius](queue, job);
}

}  // namespace

void launch_denoising(Queue& queue, const Denoising& job) {
  if (job.by_alpha) return launch_form<Form<3, true>>(queue, job);
  if (job.colours == 1) return launch_form<Form<1, false>>(queue, job);
  if (job.colours == 4) return launch_form<Form<4, false>>(queue, job);
  launch_form<Form<3, false>>(queue, job);
}

}  // namespace warplight::ops
