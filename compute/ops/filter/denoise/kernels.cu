// One kernel for both filters, since the bilateral filter is non-local means with patches of one
// pixel. A block loads its tile into shared memory, and each thread owns a few rows of one column.
//
// For each offset, a thread finds the squared differences down its column once. Neighbouring
// patches share them: they are summed down the column in registers, and across by warp shuffles. So
// the outer lanes of a warp only help, and make no results. Without patches, the next offset down
// needs only one new pixel, and the others stay in registers.

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/filter/denoise/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

/// A form says how pixels lie in the tile, and how two of them compare. In this one they are
/// floats: unused colours are zero, and alpha is the last of four.
template <int Colours, bool ByAlpha>
struct Floats {
  static constexpr int kColours = Colours;
  static constexpr int kRows = 4;  // For each thread.
  static constexpr float kPower = 0;
  /// Summing each column apart keeps the rounding of a wide search small.
  static constexpr bool kSumsColumnsApart = true;
  using Pixel = Pack<float, Colours == 1 ? 1 : 4>;

  __device__ static Pixel read(const Denoising& job, int x, int y) {
    Pixel pixel{};
#pragma unroll
    for (int c = 0; c < Colours; ++c) {
      if (c < job.colours) pixel[c] = job.in.at<float>(x, y, c);
    }
    if constexpr (ByAlpha)
      pixel[3] = job.in.at<float>(x, y, job.colours) / full_scale(job.in.dtype);
    return pixel;
  }
  __device__ static float squared_difference(const Pixel& own, const Pixel& other) {
    float sum = (other[0] - own[0]) * (other[0] - own[0]);
#pragma unroll
    for (int c = 1; c < Colours; ++c) sum += (other[c] - own[c]) * (other[c] - own[c]);
    return sum;
  }
  __device__ static float coverage(const Pixel& pixel) {
    if constexpr (ByAlpha) return pixel[3];
    return 1;
  }
  /// The sums are of differences from the thread's own pixels, so they stay small.
  __device__ static float term(const Pixel& own, const Pixel& other, int c) {
    return other[c] - own[c];
  }
  __device__ static float mean(const Pixel& own, int c, float sum, float weights) {
    return own[c] + sum * __frcp_rn(weights + Denoising::kOwnWeight);
  }
  __device__ static void write(const View& out, int x, int y, int c, float mean) {
    out.set(x, y, c, mean);
  }
};

/// A pixel is one word, and two instructions compare all its colours. A byte needs no conversion to
/// be summed, for its bits are the denormal n × 2^-149. Weights are raised to keep its digits.
/// Where loads are few, the tile also holds the bytes one by one.
template <int Colours, bool IsSpread = false>
struct Bytes {
  static constexpr int kColours = Colours;
  static constexpr int kRows = IsSpread ? 8 : 12;
  static constexpr float kPower = 31;
  static constexpr bool kSumsColumnsApart = false;
  using Pixel = Pack<unsigned, IsSpread ? 4 : 1>;

  __device__ static Pixel read(const Denoising& job, int x, int y) {
    const std::uint8_t* samples = job.in.row<std::uint8_t>(y) + x * job.in.channels;
    Pixel pixel{};
#pragma unroll
    for (int c = 0; c < Colours; ++c) {
      const unsigned sample = c < job.colours ? samples[c] : 0;
      pixel[0] |= sample << 8 * c;
      if constexpr (IsSpread) pixel[1 + c] = sample;
    }
    return pixel;
  }
  __device__ static int squared_difference(const Pixel& own, const Pixel& other) {
    const unsigned apart = __vabsdiffu4(own[0], other[0]);
    return static_cast<int>(__dp4a(apart, apart, 0U));
  }
  __device__ static float coverage(const Pixel& /*pixel*/) { return 1; }
  __device__ static float colour_in(unsigned word, int c) {
    return __uint_as_float(Colours == 1 ? word : __byte_perm(word, 0, 0x4440 + c));
  }
  __device__ static float term(const Pixel& /*own*/, const Pixel& other, int c) {
    if constexpr (IsSpread) return __uint_as_float(other[1 + c]);
    return colour_in(other[0], c);
  }
  __device__ static float mean(const Pixel& own, int c, float sum, float weights) {
    constexpr float kOwn = Denoising::kOwnWeight * 0x1p31F;
    return fmaf(colour_in(own[0], c), kOwn, sum) * 0x1p118F * __fdividef(0x1p31F, weights + kOwn);
  }
  __device__ static void write(const View& out, int x, int y, int c, float mean) {
    out.row<std::uint8_t>(y)[x * out.channels + c] = to_pixel<std::uint8_t>(mean);
  }
};

/// The part of a weight's power of two that comes from the rows between two pixels, from the top.
struct Powers {
  float at[2 * Denoising::kMostBilateralRadius + 1];
};

template <class F, int Patch>
struct Plan {
  static constexpr int kWarps = F::kRows > 4 || Patch == 0 ? 4 : 8;
  static constexpr int kColumn = F::kRows + 2 * Patch;
  static constexpr int kBlockRows = kWarps * F::kRows;
  static constexpr int kBlockColumns = kWarpSize - 2 * Patch;

  WARPLIGHT_PORTABLE static int tile_width(int radius) { return kWarpSize + 2 * radius; }
  WARPLIGHT_PORTABLE static int tile_height(int radius) {
    return kBlockRows + 2 * (radius + Patch);
  }
  WARPLIGHT_PORTABLE static int tile_pixels(int radius) {
    return tile_width(radius) * tile_height(radius);
  }
};

/// Threads take the pixels in order, and so step down by whole rows and a remainder.
template <class P, class Pixel, class Read>
__device__ __forceinline__ void fill_tile(Pixel* tile, int radius, const Read& read) {
  constexpr int kThreads = kWarpSize * P::kWarps;
  const int pitch = P::tile_width(radius);
  int place = threadIdx.y * kWarpSize + threadIdx.x;
  int x = place % pitch;
  int y = place / pitch;
#pragma unroll 4
  for (; place < P::tile_pixels(radius); place += kThreads) {
    tile[place] = read(x, y);
    x += kThreads % pitch;
    y += kThreads / pitch;
    if (x >= pitch) x -= pitch, ++y;
  }
}

// The hardware's own approximation, without exp2f's care for results too small to matter here.
__device__ __forceinline__ float two_to_the(float power) {
  float result;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(power));
  return result;
}

/// Over this lane and `Reach` on each side. Adding pairs first saves a shuffle for every two lanes.
template <int Reach, class T>
__device__ __forceinline__ T sum_across(T own) {
  const auto up = [](T value, int lanes) { return __shfl_up_sync(kWholeWarp, value, lanes); };
  const auto down = [](T value, int lanes) { return __shfl_down_sync(kWholeWarp, value, lanes); };
  if constexpr (Reach == 0) return own;
  const T pair = own + up(own, 1);
  if constexpr (Reach == 1) return pair + down(own, 1);
  if constexpr (Reach == 2) return own + up(pair, 1) + down(pair, 2);
  return pair + up(pair, 2) + down(pair, 2) + down(own, 3);
}

/// The sums of one thread.
template <class F, int Patch>
struct Sums {
  using Pixel = typename F::Pixel;
  static constexpr int kColumn = Plan<F, Patch>::kColumn;

  float colours[F::kRows][F::kColours];
  float weights[F::kRows];

  __device__ __forceinline__ void add(const Sums& other) {
#pragma unroll
    for (int i = 0; i < F::kRows; ++i) {
      weights[i] += other.weights[i];
#pragma unroll
      for (int c = 0; c < F::kColours; ++c) colours[i][c] += other.colours[i][c];
    }
  }

  /// Takes in one offset, whose pixels `other(i)` gives from the top.
  template <class Other>
  __device__ __forceinline__ void add(const Pixel (&own)[kColumn], const Other& other,
                                      float likeness, float power) {
    decltype(F::squared_difference(own[0], own[0])) squares[kColumn];
#pragma unroll
    for (int i = 0; i < kColumn; ++i) squares[i] = F::squared_difference(own[i], other(i));
#pragma unroll
    for (int i = 0; i < F::kRows; ++i) {
      auto column = squares[i];
#pragma unroll
      for (int row = 1; row <= 2 * Patch; ++row) column += squares[i + row];
      const float weight =
          two_to_the(power - likeness * static_cast<float>(sum_across<Patch>(column))) *
          F::coverage(other(i + Patch));
      weights[i] += weight;
#pragma unroll
      for (int c = 0; c < F::kColours; ++c)
        colours[i][c] += weight * F::term(own[i + Patch], other(i + Patch), c);
    }
  }
};

/// The offsets of one column, which has its own `power`. `others` is the first pixel of the
/// uppermost.
template <class F, int Patch, int Radius>
__device__ __forceinline__ void sum_down(const Denoising& job, const Powers& powers, float power,
                                         const typename F::Pixel (&own)[Plan<F, Patch>::kColumn],
                                         const typename F::Pixel* others, int pitch,
                                         Sums<F, Patch>& sums) {
  constexpr int kColumn = Plan<F, Patch>::kColumn;
  typename F::Pixel near[kColumn];
  if constexpr (Patch > 0) {
#pragma unroll 1
    for (int row = 0; row <= 2 * job.radius; ++row, others += pitch) {
#pragma unroll
      for (int i = 0; i < kColumn; ++i) near[i] = others[i * pitch];
      sums.add(
          own, [&](int i) { return near[i]; }, job.likeness, power + powers.at[row]);
    }
  } else {
#pragma unroll
    for (int i = 0; i < kColumn - 1; ++i, others += pitch) near[i] = *others;
    // The pixels turn in a ring. The loop is unrolled by its length, so that only renames
    // registers.
    constexpr int kTurns = Radius > 0 ? 2 * Radius + 1 : kColumn;
    for (int row = 0;; row += kColumn) {
#pragma unroll
      for (int turn = 0; turn < kTurns; ++turn, others += pitch) {
        near[(turn + kColumn - 1) % kColumn] = *others;
        sums.add(
            own, [&](int i) { return near[(turn + i) % kColumn]; }, job.likeness,
            power + powers.at[row + turn]);
        if (turn % 2 == 0 && row + turn == 2 * (Radius > 0 ? Radius : job.radius)) return;
      }
    }
  }
}

// `Radius` is the job's, or 0 for any. Known, it leaves no branch between the offsets of a column.
template <class F, int Patch, int Radius>
__global__ void __launch_bounds__(kWarpSize* Plan<F, Patch>::kWarps)
    weigh_neighbours(const __grid_constant__ Denoising job, const __grid_constant__ Powers powers,
                     int first_row, int end_row) {
  using P = Plan<F, Patch>;
  using Pixel = typename F::Pixel;
  const int lane = threadIdx.x;
  const int radius = Radius > 0 ? Radius : job.radius;
  const int pitch = P::tile_width(radius);
  const int left = block_column() * P::kBlockColumns - Patch;
  const int top = first_row + block_row() * P::kBlockRows;
  Pixel* tile = dynamic_shared<Pixel>();
  const int tile_left = left - radius;
  const int tile_top = top - radius - Patch;
  fill_tile<P>(tile, radius, [&](int x, int y) {
    x = inside(tile_left + x, job.in.width, job.border);
    y = inside(tile_top + y, job.in.height, job.border);
    return x < 0 || y < 0 ? Pixel{} : F::read(job, x, y);
  });
  __syncthreads();

  const Pixel* column = tile + threadIdx.y * F::kRows * pitch + radius + lane;
  Pixel own[P::kColumn];
#pragma unroll
  for (int i = 0; i < P::kColumn; ++i) own[i] = column[(radius + i) * pitch];
  Sums<F, Patch> sums{};
#pragma unroll 1
  for (int dx = -radius; dx <= radius; ++dx) {
    Sums<F, Patch> apart{};
    sum_down<F, Patch, Radius>(job, powers, -job.nearness * static_cast<float>(dx * dx), own,
                               column + dx, pitch, F::kSumsColumnsApart ? apart : sums);
    if constexpr (F::kSumsColumnsApart) sums.add(apart);
  }

  const int x = left + lane;
  if (lane < Patch || lane >= kWarpSize - Patch || x >= job.out.width) return;
#pragma unroll
  for (int i = 0; i < F::kRows; ++i) {
    const int y = top + threadIdx.y * F::kRows + i;
    if (y >= end_row) return;
#pragma unroll
    for (int c = 0; c < F::kColours; ++c) {
      if (c < job.colours)
        F::write(job.out, x, y, c, F::mean(own[i + Patch], c, sums.colours[i][c], sums.weights[i]));
    }
    if (job.colours < job.in.channels)
      job.out.set(x, y, job.colours, job.in.at<float>(x, y, job.colours));
  }
}

template <class F, int Patch, int Radius = 0>
void launch_weighing(Queue& queue, const Denoising& job) {
  using P = Plan<F, Patch>;
  const Label label{"weigh_neighbours"};
  const int side = 2 * job.radius + 1;
  const int shared_bytes = P::tile_pixels(job.radius) * static_cast<int>(sizeof(typename F::Pixel));
  Powers powers{};
  for (int dy = -job.radius; dy <= job.radius; ++dy)
    powers.at[job.radius + dy] = F::kPower - job.nearness * static_cast<float>(dy * dy);
  in_bands(
      queue, label, job.in.height, 4.0 * side * side * job.in.width, [&](int first, int count) {
        const dim3 blocks =
            blocks_of(divide_up(job.in.width, P::kBlockColumns), divide_up(count, P::kBlockRows));
        launch(queue, label, weigh_neighbours<F, Patch, Radius>,
               {blocks, dim3(kWarpSize, P::kWarps), shared_bytes}, job, powers, first,
               first + count);
      });
}

template <class F>
void launch_form(Queue& queue, const Denoising& job) {
  constexpr void (*kByPatch[Denoising::kMostPatchRadius + 1])(Queue&, const Denoising&) = {
      launch_weighing<F, 0>, launch_weighing<F, 1>, launch_weighing<F, 2>, launch_weighing<F, 3>};
  kByPatch[job.patch_radius](queue, job);
}

/// Each small radius has a kernel of its own.
template <int Radius = 8>
void launch_spread(Queue& queue, const Denoising& job) {
  if constexpr (Radius > 0) {
    if (job.radius != Radius) return launch_spread<Radius - 1>(queue, job);
  }
  launch_weighing<Bytes<3, true>, 0, Radius>(queue, job);
}

template <int Colours>
void launch_opaque(Queue& queue, const Denoising& job) {
  constexpr int kMostSpreadRadius = 14;  // Whose tile fits in Turing's shared memory.
  if (job.in.dtype != DType::u8) return launch_form<Floats<Colours, false>>(queue, job);
  if (Colours == 3 && job.patch_radius == 0 && job.radius <= kMostSpreadRadius)
    return launch_spread(queue, job);
  launch_form<Bytes<Colours>>(queue, job);
}

}  // namespace

void launch_denoising(Queue& queue, const Denoising& job) {
  if (job.by_alpha) return launch_form<Floats<3, true>>(queue, job);
  if (job.colours == 1) return launch_opaque<1>(queue, job);
  if (job.colours == 4) return launch_opaque<4>(queue, job);
  launch_opaque<3>(queue, job);
}

}  // namespace warplight::ops
