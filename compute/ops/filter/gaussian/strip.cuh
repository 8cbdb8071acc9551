#pragma once

// The tuned Gaussian blur: both passes in one kernel, in which each sample is read once and nearly
// every instruction is a multiply-add.
//
// A block walks down a strip of the image. Rows arrive in shared memory a batch ahead, as they are
// stored. A thread blurs a short run of one channel along each row, and then adds each result to
// all the column sums that it belongs to. Those sums never leave its registers.

#include "compute/cuda/kernel/async_copy.cuh"
#include "compute/cuda/kernel/occupancy.cuh"
#include "compute/ops/filter/byte_curve.cuh"
#include "compute/ops/filter/gaussian/kernels.hpp"
#include "compute/ops/filter/separable.cuh"

namespace warplight::ops::strip {

using namespace cuda;

inline constexpr int kThreads = 128;
inline constexpr int kWarps = kThreads / kWarpSize;

/// Registers cannot be indexed at run time, so the radius is a constant. One kernel serves the
/// radii above `Below` and up to `Radius`.
template <class T, int Channels, int Below, int Radius, bool Sharpens>
struct Geometry {
  using Sample = T;
  /// It gives (1 + amount) × the image − amount × the blur, which is as linear as a blur. Integers
  /// only.
  static constexpr bool kSharpens = Sharpens;
  static constexpr int kChannels = Channels;
  static constexpr int kBelow = Below;
  static constexpr int kRadius = Radius;
  /// Pixels that a thread makes: as many as its registers hold 2 × radius sums for. An odd number
  /// spreads a warp's reads over all the banks, and so do four bytes.
  static constexpr int kRun = Radius <= 6                      ? 7
                              : Radius <= 12                   ? 5
                              : Radius <= 24 && sizeof(T) == 1 ? 4
                                                               : 3;
  /// By the registers of the sums, and those that the rest was found to need.
  static constexpr int kBlocksAtOnce =
      65'536 / kThreads /
      (2 * Radius * kRun + (Radius == 24 && (Channels != 4 || Sharpens) ? 32 : 24));
  static constexpr bool kTakesTables = sizeof(T) == 1 && Radius <= kMostRadiusWithTables;
  static constexpr int kBatch = 16 / sizeof(T);
  /// Rows whose code is interleaved, so that the reads of one hide behind the sums of another.
  /// Where that was measured not to pay, or runs out of registers, it is one.
  static constexpr int kRowsTogether = sizeof(T) == 1                 ? (Radius == 24 ? 4 : 2)
                                       : sizeof(T) == 4 && Radius > 6 ? 2
                                                                      : 1;

  // In samples. A chunk moves in one instruction.
  static constexpr int kChunk = 16 / sizeof(T);
  static constexpr int kWidth = kThreads / Channels * Channels * kRun / (2 * kChunk) * (2 * kChunk);
  static constexpr int kMargin = round_up(Radius * Channels, kChunk);
  static constexpr int kLoaded = kWidth + 2 * kMargin;
  /// With three channels the last threads lie past the strip, and work on whatever they find.
  static constexpr int kRoom = round_up(round_up(kThreads, Channels) * kRun, kChunk);

  struct alignas(16) Shared {
    T in[2][kBatch][kRoom + 2 * kMargin];
    T out[kBatch][kRoom];
    int twins[2 * kMargin];  ///< For each sample beyond the row, the one that it repeats, or -1.
    ByteCurve<kTakesTables ? Channels : 0> before, after;
  };
};

inline constexpr int kMostRadius = 32;

struct Pass {
  ConstView in;
  View out;
  Border border;
  int radius;
  float weights[kMostRadius + 1];  ///< By distance, and zero past the radius.
  /// The strips, laid end to end, are cut into one equal share for each block.
  std::int64_t rows_in_all;
  std::int64_t rows_per_block;
  float amount;
  int colours;  ///< A channel past these is not sharpened.
  ByteTables tables;
};

// Converting an integer to a float takes the slow unit. But an integer's own bits, read as a float,
// are the denormal n × 2^-149, and multiply-adds take denormals at full speed. So each pass raises
// its weights by 2^63, which leaves the result 2^-23 of its value.
template <class T>
inline constexpr float kWeightScale = std::is_integral_v<T> ? 0x1p63F : 1;

template <class T>
__device__ __forceinline__ float widen(T sample) {
  if constexpr (std::is_integral_v<T>) return __uint_as_float(sample);
  return sample;
}

/// One block's way down one strip. Each warp moves whole rows of a batch.
template <class G>
class Walk {
 public:
  using T = typename G::Sample;

  __device__ Walk(const Pass& pass, typename G::Shared& shared, int left, int top, int rows)
      : pass_(pass), shared_(shared), left_(left), top_(top), steps_(rows + 2 * G::kRadius) {}

  __device__ __forceinline__ void run() {
    const int own =
        threadIdx.x / G::kChannels * G::kChannels * G::kRun + threadIdx.x % G::kChannels;
    fetch(0);
    find_twins();
#pragma unroll 1
    for (int first = 0; first < steps_; first += G::kBatch) {
      await_copy_groups<0>();
      if constexpr (G::kTakesTables) apply_curve_before(first);
      mend(first);
      __syncthreads();
      fetch(first + G::kBatch);
      // A wide blur has no register to spare for stopping short, and a batch of floats few rows.
      constexpr bool kStopsShort = G::kRadius <= 9 && std::is_integral_v<T>;
      const int rows = kStopsShort ? lesser(G::kBatch, steps_ - first) : G::kBatch;
#pragma unroll 1
      for (int row = 0; row < rows; row += G::kRowsTogether) {
#pragma unroll
        for (int i = 0; i < G::kRowsTogether; ++i)
          blur(batch_of(first)[row + i] + G::kMargin + own, shared_.out[row + i] + own);
      }
      __syncthreads();
      store(first);
    }
  }

 private:
  static __device__ int lane() { return threadIdx.x % kWarpSize; }
  /// The shuffle shows the compiler that a whole warp has the same one, and so the same rows.
  static __device__ int warp_of_thread() {
    return __shfl_sync(kWholeWarp, threadIdx.x / kWarpSize, 0);
  }

  __device__ auto& batch_of(int first) const { return shared_.in[first / G::kBatch & 1]; }
  __device__ int source_row(int step) const {
    return inside(top_ - G::kRadius + step, pass_.in.height, pass_.border);
  }

  __device__ __forceinline__ void fetch(int first) const {
#pragma unroll 1
    for (int row = warp_; row < lesser(G::kBatch, steps_ - first); row += kWarps) {
      const int y = source_row(first + row);
      const int own = start() + lane() * G::kChunk;
      const T* from = pass_.in.row<T>(greater(y, 0)) + own;
      T* to = batch_of(first)[row] + lane() * G::kChunk;
#pragma unroll
      for (int i = 0; i < G::kLoaded; i += kWarpSize * G::kChunk) {
        const bool exists =
            static_cast<unsigned>(own + i) < static_cast<unsigned>(pass_.in.row_samples());
        if (exists && lane() * G::kChunk + i < G::kLoaded) start_copy(to + i, from + i, y >= 0);
      }
    }
    close_copy_group();
  }

  __device__ int start() const { return left_ - G::kMargin; }

  /// How many of the loaded samples lie before the row, and how many beyond either end.
  __device__ int count_before() const { return greater(-start(), 0); }
  __device__ int count_outside() const {
    return count_before() + clamp_to(start() + G::kLoaded - pass_.in.row_samples(), 0, G::kMargin);
  }
  __device__ int outside_sample(int i) const {
    return i < count_before() ? start() + i : pass_.in.row_samples() + i - count_before();
  }

  /// The border is the same in every row, so its divisions are done once.
  __device__ __forceinline__ void find_twins() const {
#pragma unroll 1
    for (int i = threadIdx.x; i < count_outside(); i += kThreads) {
      const int shifted = outside_sample(i) + G::kMargin * G::kChannels;  // To make it positive.
      const int x = inside(shifted / G::kChannels - G::kMargin, pass_.in.width, pass_.border);
      shared_.twins[i] = x < 0 ? -1 : x * G::kChannels + shifted % G::kChannels;
    }
    __syncthreads();
  }

  /// Each lane takes the chunks that it has fetched. The border comes after, so zeros stay zeros.
  __device__ __forceinline__ void apply_curve_before(int first) const {
    if (pass_.tables.before.data == nullptr) return;
#pragma unroll 1
    for (int row = warp_; row < lesser(G::kBatch, steps_ - first); row += kWarps) {
      if (source_row(first + row) < 0) continue;
#pragma unroll 1
      for (int i = lane() * G::kChunk; i < G::kLoaded; i += kWarpSize * G::kChunk) {
        auto& chunk = *reinterpret_cast<uint4*>(batch_of(first)[row] + i);
        chunk = shared_.before.of(chunk, start() + i + G::kMargin * G::kChannels);
      }
    }
  }

  /// Fills in the samples that lie before a row or after it.
  __device__ __forceinline__ void mend(int first) const {
    auto* rows = batch_of(first) + warp_;
    __syncwarp();
#pragma unroll 1
    for (int i = lane(); i < count_outside(); i += kWarpSize) {
      const int twin = shared_.twins[i];
      const int place = outside_sample(i) - start();
      // Unless the border wraps, the sample that it repeats is in shared memory already.
      if (twin < 0 || static_cast<unsigned>(twin - start()) < G::kLoaded) {
        T values[G::kBatch / kWarps];
#pragma unroll
        for (int row = 0; row < G::kBatch; row += kWarps)
          values[row / kWarps] = twin < 0 ? T{0} : rows[row][twin - start()];
#pragma unroll
        for (int row = 0; row < G::kBatch; row += kWarps) rows[row][place] = values[row / kWarps];
        continue;
      }
#pragma unroll 1
      for (int row = 0; row < G::kBatch; row += kWarps) {
        const int y = source_row(first + warp_ + row);
        T& sample = rows[row][place] = y < 0 ? T{0} : pass_.in.row<T>(y)[twin];
        if constexpr (G::kTakesTables) {
          if (y >= 0 && pass_.tables.before.data != nullptr)
            sample = shared_.before.of(sample, twin);
        }
      }
    }
  }

  /// A weight of zero would not do for floats: it would carry a NaN beyond the radius.
  __device__ __forceinline__ float add_tap(float sum, int offset, float value) const {
    const int distance = offset < 0 ? -offset : offset;
    const bool is_spare =
        !std::is_integral_v<T> && distance > G::kBelow + 1 && distance > pass_.radius;
    return fmaf(pass_.weights[distance], is_spare ? 0 : value, sum);
  }

  /// Takes in one row, and gives out the row that lies `radius` above it.
  __device__ __forceinline__ void blur(const T* in, T* out) {
    constexpr int kRadius = G::kRadius;
    float along[G::kRun] = {};
#pragma unroll
    for (int x = -kRadius; x < G::kRun + kRadius; ++x) {
      const float value = widen(in[x * G::kChannels]);
#pragma unroll
      for (int i = 0; i < G::kRun; ++i) {
        if (x - i >= -kRadius && x - i <= kRadius) along[i] = add_tap(along[i], x - i, value);
      }
    }
    // Each sum lands one register further on than it was read from, so the window moves for free.
#pragma unroll
    for (int i = 0; i < G::kRun; ++i) {
      float* sums = sums_[i];
      if constexpr (G::kSharpens) along[i] *= -amount_;
      float done = add_tap(sums[0], kRadius, along[i]);
      if constexpr (G::kSharpens) {
        done = fminf(fmaxf(done, 0), full_scale(kDTypeOf<T>) * 0x1p-23F);
        sums[kRadius] = fmaf(widen(in[i * G::kChannels]) * kWeightScale<T>,
                             (1 + amount_) * kWeightScale<T>, sums[kRadius]);
      }
      out[i * G::kChannels] = separable::narrow<T>(done);
#pragma unroll
      for (int k = 1; k <= 2 * kRadius; ++k) {
        sums[k - 1] = add_tap(k < 2 * kRadius ? sums[k] : 0, k - kRadius, along[i]);
      }
    }
  }

  __device__ __forceinline__ void store(int first) const {
    const int own = lane() * G::kChunk;
    const int end = lesser(G::kWidth, pass_.out.row_samples() - left_);
#pragma unroll 1
    for (int row = warp_; row < lesser(G::kBatch, steps_ - first); row += kWarps) {
      if (first + row < 2 * G::kRadius) continue;
      T* to = pass_.out.row<T>(top_ + first + row - 2 * G::kRadius) + left_ + own;
#pragma unroll
      for (int i = 0; i < G::kWidth; i += kWarpSize * G::kChunk) {
        if (own + i >= end) continue;
        uint4 chunk = *reinterpret_cast<const uint4*>(shared_.out[row] + own + i);
        if constexpr (G::kTakesTables) {
          if (pass_.tables.after.data != nullptr) chunk = shared_.after.of(chunk, left_ + own + i);
        }
        *reinterpret_cast<uint4*>(to + i) = chunk;
      }
    }
  }

  const Pass& pass_;
  typename G::Shared& shared_;
  int left_;
  int top_;
  int steps_;
  int warp_ = warp_of_thread();
  float amount_ = threadIdx.x % G::kChannels < pass_.colours ? pass_.amount : 0;
  float sums_[G::kRun][2 * G::kRadius] = {};
};

template <class G>
__global__ void __launch_bounds__(kThreads, blocks_at_once(G::kBlocksAtOnce, kThreads))
    blur_strips(const __grid_constant__ Pass pass) {
  __shared__ typename G::Shared shared;
  if constexpr (G::kTakesTables) {
    shared.before.load(pass.tables.before);
    shared.after.load(pass.tables.after);
  }
  const int height = pass.in.height;
  const std::int64_t first = block_column() * pass.rows_per_block;
  int strip = static_cast<int>(first / height);
  int top = static_cast<int>(first % height);
  int rows_left = static_cast<int>(lesser(pass.rows_per_block, pass.rows_in_all - first));
#pragma unroll 1
  for (; rows_left > 0; ++strip, top = 0) {
    const int rows = lesser(rows_left, height - top);
    Walk<G>(pass, shared, strip * G::kWidth, top, rows).run();
    rows_left -= rows;
  }
}

template <class G>
void launch_strips(Queue& queue, const Blur& blur, float amount, int colours) {
  // A block reads 2 × radius rows before its first result, so the blocks are few and long: as many
  // as run at once.
  constexpr int kFewestRows = 8;
  const int radius = blur.weights.radius;
  Pass pass{
      .in = blur.in,
      .out = blur.out,
      .border = blur.border,
      .radius = radius,
      .weights = {},
      .rows_in_all = std::int64_t{divide_up(blur.in.row_samples(), G::kWidth)} * blur.in.height,
      .rows_per_block = 0,
      .amount = amount,
      .colours = colours,
      .tables = blur.tables};
  for (int distance = 0; distance <= radius; ++distance) {
    pass.weights[distance] = blur.weights.at[radius + distance] * kWeightScale<typename G::Sample>;
  }
  const std::int64_t at_once = resident_blocks(queue, blur_strips<G>, kThreads);
  pass.rows_per_block = greater<std::int64_t>(divide_up(pass.rows_in_all, at_once), kFewestRows);
  // If each strip is cut alike, neighbours walk side by side, and find their margins in the cache.
  if (const std::int64_t pieces = blur.in.height / pass.rows_per_block; pieces > 0) {
    const auto alike = divide_up<std::int64_t>(blur.in.height, pieces);
    if (20 * alike <= 21 * pass.rows_per_block) pass.rows_per_block = alike;
  }
  const auto blocks = static_cast<unsigned>(divide_up(pass.rows_in_all, pass.rows_per_block));
  launch(queue, {G::kSharpens ? "unsharp_strips" : "blur_strips"}, blur_strips<G>,
         {blocks, kThreads}, pass);
}

/// Launches the first of the listed radii that is large enough.
template <class T, int Channels, bool Sharpens, int Below, int Radius, int... Larger>
void launch_fitting(Queue& queue, const Blur& blur, float amount = 0, int colours = 0) {
  if constexpr (sizeof...(Larger) > 0) {
    if (blur.weights.radius > Radius)
      return launch_fitting<T, Channels, Sharpens, Radius, Larger...>(queue, blur, amount, colours);
  }
  launch_strips<Geometry<T, Channels, Below, Radius, Sharpens>>(queue, blur, amount, colours);
}

}  // namespace warplight::ops::strip
