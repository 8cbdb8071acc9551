// Stencil after stencil in one tile, for images so small that a launch costs more than a filter.
//
// A block loads one channel of a tile with the margins of all stages. Each stage leaves a little
// less of it valid, and the last just the block's own results. A stage adds its taps in the order
// of the operation's own kernel and rounds as that would store, so the result has the same bits.

#include "compute/ops/filter/cascade/kernels.hpp"
#include "compute/ops/filter/median/ranks.cuh"
#include "compute/ops/filter/run.cuh"

namespace warplight::ops {
namespace {

using namespace cuda;
using separable::kRun;
using Kind = CascadeStage::Kind;

constexpr int kSide = Cascade::kTileSide;
constexpr int kPitch = kSide + 1;  // Odd, so that lanes keep to their own banks along either axis.
constexpr int kThreads = kSide * kSide / kRun;
/// Runs at the tile's edge read past it. What they make is never valid.
constexpr int kSlack = CascadeStage::kMostRadius * kPitch;

/// Calls `work` with a radius as a constant.
template <int Radius = 1, class Work>
__device__ __forceinline__ void with_constant(int radius, const Work& work) {
  if constexpr (Radius < CascadeStage::kMostRadius) {
    if (radius > Radius) return with_constant<Radius + 1>(radius, work);
  }
  work(std::integral_constant<int, Radius>{});
}

/// A thread has a run along a row in one pass, and a run down a column in the other. Integers lie
/// in the tile as the denormals that have their bits.
template <class T>
class CascadeTile {
 public:
  __device__ CascadeTile(const Cascade& job, float* tile, int left, int top, int channel)
      : job_(job),
        tile_(tile),
        x_(left + line()),
        left_(left),
        top_(top),
        channel_(channel),
        in_image_(within(x_, y_of(0), job.in.width, job.in.height)) {}

  __device__ __forceinline__ void load() {
    const std::byte* from = job_.in.row(y_of(0)) + byte_in_row();
#pragma unroll
    for (int i = 0; i < kRun; ++i, from += job_.in.stride) {
      const T sample = is_in_image(i) ? *reinterpret_cast<const T*>(from) : T{0};
      own_[i] =
          kIsWhole ? __uint_as_float(static_cast<unsigned>(sample)) : static_cast<float>(sample);
    }
    look_up(job_.before);
  }

  __device__ __forceinline__ void filter(const CascadeStage& stage) {
    share(own_, down(), kPitch);
    mend(stage);
    if (stage.kind == Kind::median) {
      take_medians();
    } else {
      with_constant(stage.radius, [&](auto radius) {
        constexpr int kRadius = decltype(radius)::value;
        if (stage.kind == Kind::least)
          return take_extremes<separable::Outermost<false>, kRadius>(stage);
        if (stage.kind == Kind::greatest)
          return take_extremes<separable::Outermost<true>, kRadius>(stage);
        weigh<kRadius>(stage);
      });
    }
    look_up(stage.after);
  }

  __device__ __forceinline__ void store(int reach) const {
    const unsigned valid =
        in_image_ & within(line() - reach, first() - reach, kSide - 2 * reach, kSide - 2 * reach);
    std::byte* to = job_.out.row(y_of(0)) + byte_in_row();
#pragma unroll
    for (int i = 0; i < kRun; ++i, to += job_.out.stride) {
      const T sample =
          kIsWhole ? static_cast<T>(__float_as_uint(own_[i])) : static_cast<T>(own_[i]);
      if ((valid >> i & 1) != 0) *reinterpret_cast<T*>(to) = sample;
    }
  }

 private:
  static constexpr bool kIsWhole = std::is_integral_v<T>;
  static constexpr float kGain = kIsWhole ? 0x1p63F : 1;  // Of each pass, as in the tuned Gaussian.

  static __device__ int line() { return static_cast<int>(threadIdx.x) % kSide; }
  static __device__ int first() { return static_cast<int>(threadIdx.x) / kSide * kRun; }
  __device__ float* along() const { return tile_ + line() * kPitch + first(); }
  __device__ float* down() const { return tile_ + first() * kPitch + line(); }
  __device__ int y_of(int i) const { return top_ + first() + i; }
  __device__ int byte_in_row() const {
    return (x_ * job_.in.channels + channel_) * static_cast<int>(sizeof(T));
  }
  __device__ bool is_in_image(int i) const { return (in_image_ >> i & 1) != 0; }

  /// A bit for each place of a run down from (x, y) that lies in a rectangle.
  static __device__ unsigned within(int x, int y, int width, int height) {
    const auto below = [](int count) { return (1U << clamp_to(count, 0, kRun)) - 1; };
    return x >= 0 && x < width ? below(height - y) & ~below(-y) : 0;
  }

  __device__ __forceinline__ static void share(const float (&run)[kRun], float* to, int step) {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kRun; ++i) to[i * step] = run[i];
    __syncthreads();
  }

  template <int Count>
  __device__ __forceinline__ static void fetch(float (&values)[Count], const float* run, int step) {
#pragma unroll
    for (int i = 0; i < Count; ++i) values[i] = run[(i - (Count - kRun) / 2) * step];
  }

  /// Each stage has its own border, around the result of the one before.
  __device__ __forceinline__ void mend(const CascadeStage& stage) const {
    const int width = job_.in.width;
    const int height = job_.in.height;
    if (left_ >= 0 && top_ >= 0 && left_ + kSide <= width && top_ + kSide <= height) return;
    const int radius = stage.radius;
    const unsigned wanted =
        within(x_ + radius, y_of(0) + radius, width + 2 * radius, height + 2 * radius) & ~in_image_;
    if (wanted != 0) {
      const int x = inside(x_, width, stage.border);
      for (unsigned rest = wanted; rest != 0; rest &= rest - 1) {
        const int i = lowest_bit_of(rest);
        const int y = inside(y_of(i), height, stage.border);
        const bool is_here = x >= greater(left_, 0) && y >= greater(top_, 0) && x < left_ + kSide &&
                             y < top_ + kSide;
        down()[i * kPitch] = is_here ? tile_[(y - top_) * kPitch + x - left_] : 0;
      }
    }
    __syncthreads();
  }

  __device__ __forceinline__ void look_up(const ConstView& table) {
    if (sizeof(T) > 1 || table.data == nullptr) return;
    const std::uint8_t* levels = table.row<std::uint8_t>(0) + (table.channels > 1 ? channel_ : 0);
#pragma unroll
    for (float& own : own_)
      own = __uint_as_float(levels[(__float_as_uint(own) & 0xFF) * table.channels]);
  }

  template <class Fold, int Radius>
  __device__ __forceinline__ void take_extremes(const CascadeStage& stage) {
    float values[kRun + 2 * Radius];
    fetch(values, along(), 1);
    separable::fold_run<Fold, Radius>(values, Radius, stage.weights, own_);
    share(own_, along(), 1);
    separable::fold_down<Fold, Radius, kPitch>(down(), Radius, stage.weights, own_);
  }

  template <int Radius>
  __device__ __forceinline__ void weigh(const CascadeStage& stage) {
    const bool sharpens = kIsWhole && stage.kind == Kind::sharpen;
    const float amount = channel_ < stage.colours ? stage.amount : 0;
    const auto weight = [&](int tap) {
      return stage.weights[tap < Radius ? Radius - tap : tap - Radius] * kGain;
    };
    float values[kRun + 2 * Radius];
    fetch(values, along(), 1);
    float sums[kRun] = {};
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
#pragma unroll
      for (int tap = 0; tap <= 2 * Radius; ++tap)
        sums[i] = fmaf(weight(tap), values[i + tap], sums[i]);
      if (sharpens) sums[i] *= -amount;
    }
    share(sums, along(), 1);
    fetch(values, down(), kPitch);
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
      float sum = 0;
#pragma unroll
      for (int tap = 0; tap <= 2 * Radius; ++tap) {
        if (sharpens && tap == Radius) sum = fmaf(own_[i] * kGain, (1 + amount) * kGain, sum);
        sum = fmaf(weight(tap), values[i + tap], sum);
      }
      if (sharpens) sum = fminf(fmaxf(sum, 0), full_scale(kDTypeOf<T>) * 0x1p-23F);
      own_[i] = kIsWhole ? __uint_as_float(static_cast<unsigned>(separable::narrow<T>(sum))) : sum;
    }
  }

  __device__ __forceinline__ void take_medians() {
    List<float, 3> rows[kRun + 2];
#pragma unroll
    for (int i = 0; i < kRun + 2; ++i) {
      const float* middle = down() + (i - 1) * kPitch;
      rows[i] = sorted(List<float, 3>{middle[-1], middle[0], middle[1]});
    }
#pragma unroll
    for (int i = 0; i < kRun; i += 2) {
      const List<float, 6> shared = merged(rows[i + 1], rows[i + 2]);
      own_[i] = middle_of(shared, rows[i]);
      own_[i + 1] = middle_of(shared, rows[i + 3]);
    }
  }

  const Cascade& job_;
  float* tile_;
  int x_;
  int left_;
  int top_;
  int channel_;
  unsigned in_image_;
  float own_[kRun] = {};  // Its run down a column, between two stages.
};

template <class T>
__global__ void __launch_bounds__(kThreads, blocks_at_once(3, kThreads))
    filter_in_cascade(const __grid_constant__ Cascade job, int reach) {
  __shared__ float room[kSide * kPitch + 2 * kSlack];
  const int results = kSide - 2 * reach;
  CascadeTile<T> tile(job, room + kSlack, block_column() / job.in.channels * results - reach,
                      block_row() * results - reach, block_column() % job.in.channels);
  tile.load();
#pragma unroll 1
  for (int i = 0; i < job.count; ++i) tile.filter(job.stages[i]);
  tile.store(reach);
}

}  // namespace

void launch_cascade(Queue& queue, const Cascade& cascade) {
  int reach = 0;
  for (int i = 0; i < cascade.count; ++i) reach += cascade.stages[i].radius;
  const ConstView& in = cascade.in;
  const int results = kSide - 2 * reach;
  with_pixel_type(in.dtype, [&]<class T>(T) {
    launch(queue, {"filter_in_cascade"}, filter_in_cascade<T>,
           {blocks_of(divide_up(in.width, results) * in.channels, divide_up(in.height, results)),
            kThreads},
           cascade, reach);
  });
}

}  // namespace warplight::ops
