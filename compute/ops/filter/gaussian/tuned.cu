// The tuned Gaussian blur: both passes in one kernel, so the image crosses the memory bus once in
// each direction, and nearly every instruction is a multiply-add.
//
// A block makes a tile of 8 rows. First each thread blurs 4 neighbouring samples down their
// columns, straight from global memory, and leaves the 8 × 4 sums in shared memory. Then each
// thread blurs 4 rows along 8 pixels of one channel. Rows are treated as flat runs of samples, so
// one kernel serves every radius and every number of channels.

#include "compute/cuda/launch.cuh"
#include "compute/ops/filter/gaussian/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kRun = 8;    // Neighbouring results that a thread makes, along the blur.
constexpr int kLanes = 4;  // Lines that it blurs side by side.
constexpr int kGlobalAhead = 8;
constexpr int kSharedAhead = 1;
constexpr int kThreads = 256;
constexpr int kTileSamples = kThreads * kLanes;

using Lanes = Pack<float, kLanes>;

// Converting an integer to a float takes the slow unit. But an integer's own bits, read as a
// float, are the denormal n × 2^-149, and multiply-adds take denormals at full speed. So the
// weights are raised by 2^126 instead, and the sums stay 2^-23 of their value until they are
// stored.
template <class T>
constexpr float kWeightScale = std::is_integral_v<T> ? 0x1p126F : 1;

// Four samples as they come from memory. They stay packed in words until they are needed: bytes
// would be unpacked at once, and each load would then be waited for before the next could leave.
template <class T>
using Packed = Pack<unsigned, sizeof(T)>;

template <class T>
__device__ __forceinline__ Packed<T> load_packed(const void* from) {
  return *static_cast<const Packed<T>*>(from);
}

template <class T>
__device__ __forceinline__ float widen(const Packed<T>& packed, int lane) {
  if constexpr (sizeof(T) == 1) return __uint_as_float(__byte_perm(packed[0], 0, 0x4440 + lane));
  if constexpr (sizeof(T) == 2)
    return __uint_as_float(__byte_perm(packed[lane / 2], 0, lane % 2 == 0 ? 0x4410 : 0x4432));
  return __uint_as_float(packed[lane % sizeof(T)]);
}

// Adding 2^23 leaves the rounded integer in the low bits. A blur cannot leave the range of its
// input, so nothing needs to saturate.
template <class T>
__device__ __forceinline__ T narrow(float sum) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(__float_as_uint(fmaf(sum, 0x1p23F, 0x1p23F)));
  } else {
    return sum;
  }
}

// sums[i] += Σ weights[tap] × line[i + tap], where `load` gives the line in order. The window holds
// the last 8 loads. It turns like a ring, and since the loop is unrolled by its length, turning it
// only renames registers.
template <class T, int Ahead, class Load>
__device__ __forceinline__ void slide(const GaussianWeights& weights, const Load& load,
                                      Lanes (&sums)[kRun]) {
  Lanes window[kRun];
  const auto enter = [&](int place, const Packed<T>& samples) {
#pragma unroll
    for (int lane = 0; lane < kLanes; ++lane) window[place][lane] = widen<T>(samples, lane);
  };
#pragma unroll
  for (int i = 0; i < kRun - 1; ++i) enter(i, load());

  const int taps = weights.taps();
  for (int first = 0; first < taps; first += kRun) {
    // Loads leave `Ahead` turns before they are needed, so that their latencies overlap.
    Packed<T> coming[kRun] = {};
#pragma unroll
    for (int turn = 0; turn < Ahead; ++turn) {
      if (first + turn < taps) coming[turn] = load();
    }
#pragma unroll
    for (int turn = 0; turn < kRun; ++turn) {
      if (first + turn >= taps) return;
      enter((turn + kRun - 1) % kRun, coming[turn]);
      if (turn + Ahead < kRun && first + turn + Ahead < taps)
        coming[(turn + Ahead) % kRun] = load();
      const float weight = weights.at[first + turn] * kWeightScale<T>;
#pragma unroll
      for (int i = 0; i < kRun; ++i) {
#pragma unroll
        for (int lane = 0; lane < kLanes; ++lane)
          sums[i][lane] += weight * window[(turn + i) % kRun][lane];
      }
    }
  }
}

// The plain way, for the few threads whose columns or rows leave the image.
template <class T>
__device__ __forceinline__ void blur_down_at_edge(const Blur& blur, int sample, int top,
                                                  Lanes (&sums)[kRun]) {
  const ConstView& in = blur.in;
  int sources[kLanes];
#pragma unroll
  for (int lane = 0; lane < kLanes; ++lane) {
    const int shifted = sample + lane + in.channels * kTileSamples;  // Division needs it positive.
    const int x = inside(shifted / in.channels - kTileSamples, in.width, blur.border);
    sources[lane] = x < 0 ? -1 : x * in.channels + shifted % in.channels;
  }
  const auto load_row = [&](int step) {
    const int row = inside(top + step, in.height, blur.border);
    Pack<T, kLanes> samples;
#pragma unroll
    for (int lane = 0; lane < kLanes; ++lane) {
      samples[lane] = row < 0 || sources[lane] < 0 ? T{0} : in.row<T>(row)[sources[lane]];
    }
    return samples;
  };
  const int taps = blur.weights.taps();
  Pack<T, kLanes> coming = load_row(0);
#pragma unroll 1
  for (int step = 0; step < taps + kRun - 1; ++step) {
    const Packed<T> samples = __builtin_bit_cast(Packed<T>, coming);
    coming = load_row(step + 1);
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
      if (step < i || step - i >= taps) continue;
      const float weight = blur.weights.at[step - i] * kWeightScale<T>;
#pragma unroll
      for (int lane = 0; lane < kLanes; ++lane) sums[i][lane] += weight * widen<T>(samples, lane);
    }
  }
}

// Blurs samples `sample` to `sample` + 3 down their columns, for 8 rows from `y`.
template <class T>
__device__ __forceinline__ void blur_down(const Blur& blur, int sample, int y,
                                          Lanes (&sums)[kRun]) {
  const ConstView& in = blur.in;
  const int top = y - blur.weights.radius;
  const bool within = sample >= 0 && sample + kLanes <= in.row_samples() && top >= 0 &&
                      top + blur.weights.taps() + kRun - 1 <= in.height;
  if (!__all_sync(__activemask(), within)) return blur_down_at_edge<T>(blur, sample, top, sums);
  const std::byte* next = in.row(top) + sample * sizeof(T);
  const auto load_next = [&] {
    const Packed<T> samples = load_packed<T>(next);
    next += in.stride;
    return samples;
  };
  slide<T, kGlobalAhead>(blur.weights, load_next, sums);
}

// Each cell of the tile holds 4 rows of one sample. One unused cell after every 8 moves the next 8
// to other banks, so neither pass makes threads queue for a bank.
__device__ __forceinline__ int cell_of(int sample) { return sample + (sample >> 3); }

struct Tiling {
  int samples;  // Results in each row of a tile.
  int margin;   // Samples loaded left of the first result: the radius, rounded up to whole packs.
};

template <class T>
__global__ void __launch_bounds__(kThreads, sizeof(T) == 1 ? 3 : 2)
    blur_tuned(const __grid_constant__ Blur blur, Tiling tiling) {
  __shared__ Lanes tile[kRun / kLanes][kTileSamples + kTileSamples / 8];
  const int channels = blur.in.channels;
  const int reach = blur.weights.radius * channels;
  const int first_sample = block_column() * tiling.samples;
  const int samples = lesser(tiling.samples, blur.in.row_samples() - first_sample);
  const int y = block_row() * kRun;
  const int own = threadIdx.x * kLanes;
  Lanes sums[kRun] = {};

  // Down the columns.
  if (own < tiling.margin + samples + reach) {
    blur_down<T>(blur, first_sample - tiling.margin + own, y, sums);
#pragma unroll
    for (int lane = 0; lane < kLanes; ++lane) {
#pragma unroll
      for (int row = 0; row < kRun; row += kLanes) {
        tile[row / kLanes][cell_of(own) + lane] = {sums[row][lane], sums[row + 1][lane],
                                                   sums[row + 2][lane], sums[row + 3][lane]};
      }
    }
  }
  __syncthreads();

  // Along the rows: half of the threads take the upper 4, and half the lower.
  Lanes* cells = tile[threadIdx.x / (kThreads / 2)];
  const int worker = threadIdx.x % (kThreads / 2);
  const int start = worker / channels * channels * kRun + worker % channels;
#pragma unroll
  for (Lanes& sum : sums) sum = {};
  if (start < samples) {
    int next = start + tiling.margin - reach - channels;
    slide<float, kSharedAhead>(
        blur.weights, [&] { return load_packed<float>(cells + cell_of(next += channels)); }, sums);
  }
  __syncthreads();

  // Back through the tile, so that a warp stores one unbroken run of each row.
  if (start < samples) {
#pragma unroll
    for (int i = 0; i < kRun; ++i) cells[cell_of(start + i * channels)] = sums[i];
  }
  __syncthreads();
  if (own >= samples) return;
#pragma unroll
  for (int half = 0; half < kRun / kLanes; ++half) {
    Lanes columns[kLanes];
#pragma unroll
    for (int lane = 0; lane < kLanes; ++lane) columns[lane] = tile[half][cell_of(own) + lane];
#pragma unroll
    for (int row = 0; row < kLanes; ++row) {
      if (y + half * kLanes + row >= blur.out.height) return;
      store_pack(blur.out.row<T>(y + half * kLanes + row) + first_sample + own,
                 Pack<T, kLanes>{narrow<T>(columns[0][row]), narrow<T>(columns[1][row]),
                                 narrow<T>(columns[2][row]), narrow<T>(columns[3][row])});
    }
  }
}

// For radii whose margins would fill most of a tile. Blurring down the columns and transposing,
// twice, blurs both ways; with this many taps, the scattered stores hardly count.
template <class In, class Out>
__global__ void __launch_bounds__(kThreads) blur_and_transpose(const __grid_constant__ Blur blur) {
  const int sample = thread_x() * kLanes;
  const int y = thread_y() * kRun;
  if (sample >= blur.in.row_samples() || y >= blur.in.height) return;
  Lanes sums[kRun] = {};
  blur_down<In>(blur, sample, y, sums);

  const int channels = blur.in.channels;
#pragma unroll
  for (int lane = 0; lane < kLanes; ++lane) {
    if (sample + lane >= blur.in.row_samples()) return;
    Out* row = blur.out.row<Out>((sample + lane) / channels) + (sample + lane) % channels;
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
      if (y + i < blur.in.height) row[(y + i) * channels] = narrow<Out>(sums[i][lane]);
    }
  }
}

template <class T>
void launch_in_two_passes(Queue& queue, const Blur& blur) {
  const ConstView& in = blur.in;
  const View turned = queue.scratch_image(DType::f32, in.height, in.width, in.channels);
  const auto pass = [&](auto kernel, const ConstView& from, const View& to) {
    launch(queue, {"blur_and_transpose", pass_cost(from, to, blur.weights.taps())}, kernel,
           grid_over(divide_up(from.row_samples(), kLanes), divide_up(from.height, kRun)),
           Blur{from, to, blur.border, blur.weights});
  };
  pass(blur_and_transpose<T, float>, in, turned);
  pass(blur_and_transpose<float, T>, turned, blur.out);
}

}  // namespace

void launch_blur_tuned(Queue& queue, const Blur& blur) {
  constexpr int kLongestReach = 192;
  const int reach = blur.weights.radius * blur.in.channels;
  with_pixel_type(blur.in.dtype, [&]<class T>(T) {
    if (reach > kLongestReach) return launch_in_two_passes<T>(queue, blur);
    // A tile holds whole runs of pixels, and starts on a 32-byte sector.
    const int margin = round_up(reach, kLanes);
    const int multiple = blur.in.channels == 3 ? 96 : 32;
    const Tiling tiling{(kTileSamples - margin - reach) / multiple * multiple, margin};
    const dim3 blocks = blocks_of(divide_up(blur.in.row_samples(), tiling.samples),
                                  divide_up(blur.in.height, kRun));
    launch(queue, {"blur_tuned"}, blur_tuned<T>, {blocks, kThreads}, blur, tiling);
  });
}

}  // namespace warplight::ops
