#pragma once

// The frame of the tuned separable filters: both passes in one kernel, so the image crosses the
// memory bus once in each direction.
//
// A block makes a tile of 8 rows. First each thread filters 4 neighbouring samples down their
// columns, straight from global memory, and leaves the 8 × 4 results in shared memory. Then each
// thread filters 4 rows along 8 pixels of one channel. Rows are treated as flat runs of samples, so
// one kernel serves every radius and every number of channels.
//
// A filter supplies two things. `line.slide<T, Ahead>(load, sums)` makes 8 neighbouring results
// from 2 × radius + 8 calls of `load()`, and `finish(sum, sample, y)` turns one into a stored
// sample. Each result is a `Line::Four`, which the second pass loads as four of `Line::Between`.

#include "compute/cuda/kernel/cache.cuh"
#include "compute/cuda/kernel/occupancy.cuh"
#include "compute/ops/filter/window.hpp"

namespace warplight::ops::separable {

inline constexpr int kRun = 8;    // Neighbouring results that a thread makes, along the filter.
inline constexpr int kLanes = 4;  // Lines that it filters side by side.
// How many loads are worth having under way at once.
inline constexpr int kGlobalAhead = 8;
inline constexpr int kEdgeAhead = 2;
inline constexpr int kSharedAhead = 1;
inline constexpr int kThreads = 256;
inline constexpr int kTileSamples = kThreads * kLanes;

template <class T>
using Samples = cuda::Pack<T, kLanes>;
using Lanes = Samples<float>;

// Converting an integer to a float takes the slow unit. But an integer's own bits, read as a
// float, are the denormal n × 2^-149, and multiply-adds take denormals at full speed. So the
// weights are raised by 2^126 instead, and the sums stay 2^-23 of their value until they are
// stored.
template <class T>
inline constexpr float kWeightScale = std::is_integral_v<T> ? 0x1p126F : 1;

// Four samples as they come from memory. They stay packed in words until they are needed: bytes
// would be unpacked at once, and each load would then be waited for before the next could leave.
template <class T>
struct alignas(kLanes * sizeof(T)) Packed {
  unsigned words[sizeof(T)];

  __device__ __forceinline__ float operator[](int lane) const {
    if constexpr (sizeof(T) == 1) {
      return __uint_as_float(__byte_perm(words[0], 0, 0x4440 + lane));
    } else if constexpr (sizeof(T) == 2) {
      return __uint_as_float(__byte_perm(words[lane / 2], 0, lane % 2 == 0 ? 0x4410 : 0x4432));
    } else {
      return __uint_as_float(words[lane]);
    }
  }
};

/// Whole numbers of 16 bits, two to a register.
using Halves = Packed<std::uint16_t>;

/// Item i of the result has lane i of each of four items.
__device__ __forceinline__ void transpose(const Lanes* in, Lanes (&out)[kLanes]) {
#pragma unroll
  for (int i = 0; i < kLanes; ++i) out[i] = {in[0][i], in[1][i], in[2][i], in[3][i]};
}

__device__ __forceinline__ void transpose(const Halves* in, Halves (&out)[kLanes]) {
#pragma unroll
  for (int i = 0; i < kLanes; ++i) {
    const unsigned pick = i % 2 == 0 ? 0x5410 : 0x7632;
    out[i] = {__byte_perm(in[0].words[i / 2], in[1].words[i / 2], pick),
              __byte_perm(in[2].words[i / 2], in[3].words[i / 2], pick)};
  }
}

template <class T>
__device__ __forceinline__ Packed<T> load_packed(const void* from) {
  return *static_cast<const Packed<T>*>(from);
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

/// Finishes a weighted mean, and passes floats on as they are.
template <class T>
struct Narrow {
  __device__ T operator()(float sum, int /*sample*/, int /*y*/) const { return narrow<T>(sum); }
};

// Filters samples `sample` to `sample` + 3 down their columns, for 8 rows from `y`.
template <class T, class Line>
__device__ __forceinline__ void filter_down(const WindowJob& job, const Line& line, int sample,
                                            int y, typename Line::Four (&sums)[kRun]) {
  const ConstView& in = job.in;
  const int top = y - job.radius;
  const bool within = sample >= 0 && sample + kLanes <= in.row_samples() && top >= 0 &&
                      top + 2 * job.radius + kRun <= in.height;
  if (__all_sync(__activemask(), within)) {
    const std::byte* next = in.row(top) + sample * sizeof(T);
    const auto load_next = [&] {
      const Packed<T> samples = load_packed<T>(next);
      next += in.stride;
      return samples;
    };
    return line.template slide<T, kGlobalAhead>(load_next, sums);
  }

  int sources[kLanes];
#pragma unroll
  for (int lane = 0; lane < kLanes; ++lane) {
    const int shifted = sample + lane + in.channels * kTileSamples;  // Division needs it positive.
    const int x = inside(shifted / in.channels - kTileSamples, in.width, job.border);
    sources[lane] = x < 0 ? -1 : x * in.channels + shifted % in.channels;
  }
  int next_row = top;
  const auto load_beyond_edge = [&] {
    const int row = inside(next_row++, in.height, job.border);
    using Bits = std::conditional_t<std::is_integral_v<T>, T, unsigned>;
    constexpr int kPerWord = kLanes / sizeof(T);
    Packed<T> samples{};
#pragma unroll
    for (int lane = 0; lane < kLanes; ++lane) {
      const unsigned bits = row < 0 || sources[lane] < 0 ? 0 : in.row<Bits>(row)[sources[lane]];
      samples.words[lane / kPerWord] |= bits << lane % kPerWord * 8 * sizeof(T);
    }
    return samples;
  };
  line.template slide<T, kEdgeAhead>(load_beyond_edge, sums);
}

// Each cell of the tile holds 4 rows of one sample. One unused cell after every 8 moves the next 8
// to other banks, so neither pass makes threads queue for a bank.
__device__ __forceinline__ int cell_of(int sample) { return sample + (sample >> 3); }

struct Tiling {
  int samples;  // Results in each row of a tile.
  int margin;   // Samples loaded left of the first result: the radius, rounded up to whole packs.
  int rows_ahead;
};

template <class T, class Line, class Finish>
__global__ void __launch_bounds__(kThreads, cuda::blocks_at_once(Line::kBlocksAtOnce, kThreads))
    filter_tile(const __grid_constant__ WindowJob job, const __grid_constant__ Line line,
                Finish finish, Tiling tiling) {
  using Four = typename Line::Four;
  using Between = typename Line::Between;
  __shared__ Four tile[kRun / kLanes][kTileSamples + kTileSamples / 8];
  const int channels = job.in.channels;
  const int reach = job.radius * channels;
  const int first_sample = cuda::block_column() * tiling.samples;
  const int samples = lesser(tiling.samples, job.in.row_samples() - first_sample);
  const int y = cuda::block_row() * kRun;
  const int own = threadIdx.x * kLanes;
  Four sums[kRun];

  // Down the columns.
  if (own < tiling.margin + samples + reach) {
    // Wider samples keep enough bytes under way by themselves.
    if (sizeof(T) == 1 && own < samples)
      cuda::prefetch_eight_rows(job.in, y + job.radius + tiling.rows_ahead, first_sample + own);
    filter_down<T>(job, line, first_sample - tiling.margin + own, y, sums);
#pragma unroll
    for (int row = 0; row < kRun; row += kLanes) {
      Four columns[kLanes];
      transpose(sums + row, columns);
#pragma unroll
      for (int lane = 0; lane < kLanes; ++lane)
        tile[row / kLanes][cell_of(own) + lane] = columns[lane];
    }
  }
  __syncthreads();

  // Along the rows: half of the threads take the upper 4, and half the lower.
  Four* cells = tile[threadIdx.x / (kThreads / 2)];
  const int worker = threadIdx.x % (kThreads / 2);
  const int start = worker / channels * channels * kRun + worker % channels;
  if (start < samples) {
    int next = start + tiling.margin - reach - channels;
    line.template slide<Between, kSharedAhead>(
        [&] { return load_packed<Between>(cells + cell_of(next += channels)); }, sums);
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
    Four columns[kLanes];
#pragma unroll
    for (int lane = 0; lane < kLanes; ++lane) columns[lane] = tile[half][cell_of(own) + lane];
#pragma unroll
    for (int row = 0; row < kLanes; ++row) {
      const int out_y = y + half * kLanes + row;
      if (out_y >= job.out.height) return;
      Samples<T> results;
#pragma unroll
      for (int lane = 0; lane < kLanes; ++lane) {
        results[lane] = finish(columns[lane][row], first_sample + own + lane, out_y);
      }
      cuda::store_pack(job.out.row<T>(out_y) + first_sample + own, results);
    }
  }
}

/// Of a row, for a block of the next kernel: whole pixels, and at most four samples for each lane.
WARPLIGHT_PORTABLE int samples_turned(int channels) {
  return channels == 3 ? 120 : cuda::kWarpSize * kLanes;
}

// For radii whose margins would fill most of a tile. Filtering down the columns and transposing,
// twice, filters both ways. The results turn in shared memory, so that a warp stores along a row.
template <class In, class Out, class Line, class Finish>
__global__ void __launch_bounds__(kThreads, 2)
    filter_and_transpose(const __grid_constant__ WindowJob job, const __grid_constant__ Line line,
                         Finish finish) {
  constexpr int kRows = kThreads / cuda::kWarpSize * kRun;
  // The samples of a lane lie 32 lines apart, which spreads a warp over all the banks.
  __shared__ float tile[cuda::kWarpSize * kLanes][kRows + 1];
  const auto line_of = [](int sample) {
    return sample % kLanes * cuda::kWarpSize + sample / kLanes;
  };
  const int channels = job.in.channels;
  const int first_sample = cuda::block_column() * samples_turned(channels);
  const int top = cuda::block_row() * kRows;
  const int samples = lesser(samples_turned(channels), job.in.row_samples() - first_sample);
  const int rows = lesser(kRows, job.in.height - top);

  const int own_sample = threadIdx.x * kLanes;
  const int own_row = threadIdx.y * kRun;
  if (own_sample < samples && own_row < rows) {
    Lanes sums[kRun];
    filter_down<In>(job, line, first_sample + own_sample, top + own_row, sums);
#pragma unroll
    for (int i = 0; i < kRun * kLanes; ++i) {
      tile[i % kLanes * cuda::kWarpSize + threadIdx.x][own_row + i / kLanes] =
          sums[i / kLanes][i % kLanes];
    }
  }
  __syncthreads();

  // Each thread stores the same four places of 8 rows of the result.
  const int thread = threadIdx.y * cuda::kWarpSize + threadIdx.x;
  const int packs = kRows / kLanes * channels;
  const int place = thread % packs * kLanes;
  const int first_pixel = thread / packs * kRun;
  const int pixels = samples / channels - first_pixel;
  if (place >= rows * channels || pixels <= 0) return;
  const int out_sample = top * channels + place;
  const int out_y = first_sample / channels + first_pixel;
  Samples<Out> results[kRun];
#pragma unroll
  for (int lane = 0; lane < kLanes; ++lane) {
    const int row = (place + lane) / channels;
    const int channel = place + lane - row * channels;
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
      const int pixel = lesser(i, pixels - 1);
      results[i][lane] = finish(tile[line_of((first_pixel + pixel) * channels + channel)][row],
                                out_sample + lane, out_y + pixel);
    }
  }
#pragma unroll
  for (int i = 0; i < kRun; ++i) {
    if (i < pixels) cuda::store_pack(job.out.row<Out>(out_y + i) + out_sample, results[i]);
  }
}

/// The rows that a filter gets in the timings.
struct Names {
  const char* one_kernel;
  const char* each_pass;
};

template <class Line>
bool fits_a_tile(const WindowJob& job) {
  return job.radius * job.in.channels <= Line::kLongestReach;
}

/// `sample_flops` is the arithmetic of one pass, here and below.
template <class T, class Line, class Finish>
void launch_tiles(cuda::Queue& queue, const Names& names, const WindowJob& job, const Line& line,
                  const Finish& finish, double sample_flops) {
  const ConstView& in = job.in;
  const int reach = job.radius * in.channels;
  // A tile holds whole runs of pixels, and starts on a 32-byte sector.
  const int margin = round_up(reach, kLanes);
  const int multiple = in.channels == 3 ? 96 : 32;
  const Tiling tiling{(kTileSamples - margin - reach) / multiple * multiple, margin,
                      cuda::rows_of_a_wave(queue, in)};
  const dim3 blocks =
      cuda::blocks_of(divide_up(in.row_samples(), tiling.samples), divide_up(in.height, kRun));
  cuda::launch(
      queue,
      {names.one_kernel, {2 * in.bytes(), 2 * sample_flops * static_cast<double>(in.samples())}},
      filter_tile<T, Line, Finish>, {blocks, kThreads}, job, line, finish, tiling);
}

template <class T, class Line, class Finish>
void launch_passes(cuda::Queue& queue, const Names& names, const WindowJob& job, const Line& line,
                   const Finish& finish, double sample_flops) {
  const ConstView& in = job.in;
  const View turned = queue.scratch_image(DType::f32, in.height, in.width, in.channels);
  const auto pass = [&](auto kernel, const ConstView& from, const View& to, const auto& ending) {
    cuda::launch(queue,
                 {names.each_pass,
                  {from.bytes() + to.bytes(), sample_flops * static_cast<double>(in.samples())}},
                 kernel,
                 cuda::grid_over(
                     divide_up(from.row_samples(), samples_turned(in.channels)) * cuda::kWarpSize,
                     divide_up(from.height, kRun)),
                 WindowJob{from, to, job.border, job.radius}, line, ending);
  };
  pass(filter_and_transpose<T, float, Line, Narrow<float>>, in, turned, Narrow<float>{});
  pass(filter_and_transpose<float, T, Line, Finish>, turned, job.out, finish);
}

template <class T, class Line, class Finish>
void launch(cuda::Queue& queue, const Names& names, const WindowJob& job, const Line& line,
            const Finish& finish, double sample_flops) {
  if (fits_a_tile<Line>(job)) return launch_tiles<T>(queue, names, job, line, finish, sample_flops);
  launch_passes<T>(queue, names, job, line, finish, sample_flops);
}

}  // namespace warplight::ops::separable
