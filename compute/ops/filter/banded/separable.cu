// Both passes of a separable filter, as products with one band.
//
// A warp walks down a strip of 16 columns, 16 rows at a time. It filters them along their rows, and
// the sums come out in the very lanes that need them as the factor of the second product. So the
// rows that the filter down the columns still needs stay in registers.

#include <bit>
#include <cmath>

#include "compute/cuda/kernel/async_copy.cuh"
#include "compute/cuda/kernel/early_launch.cuh"
#include "compute/cuda/kernel/occupancy.cuh"
#include "compute/ops/filter/banded/band.cuh"
#include "compute/ops/filter/banded/banded.hpp"
#include "compute/ops/filter/banded/planes.cuh"

namespace warplight::ops::banded {
namespace {

using namespace cuda;

constexpr int kWarps = 4;
constexpr int kThreads = kWarps * kWarpSize;
constexpr int kColumns = kWarps * kResults;

/// How far before its first result a band of so many steps begins. It is also the widest radius.
WARPLIGHT_PORTABLE constexpr int margin_of(int steps) { return (steps * kTerms - kResults) / 2; }

/// Weights that add up to 2^(24 + shift). Between the passes a pixel has two digits of fraction.
/// Only a wide bell, whose many weights are small, needs a shift, and pays one more instruction for
/// each sum.
template <bool IsShifted>
struct Weighted {
  static constexpr int kWeightDigits = kDigits;
  static constexpr int kPixelDigits = 3;
  static constexpr int kDropped = 2;  // The lowest places of a product of the two.
  static constexpr int kFirstByte = IsShifted ? 1 : 0;
  static constexpr int kResultByte = kFirstByte + 2;

  int shift;

  /// What the lowest place of a result starts from, so that it is rounded.
  __device__ int half() const { return 1 << (23 + (IsShifted ? shift : 0)); }
  __device__ unsigned between(const int (&sums)[3]) const {
    const unsigned sum = sums[2] * 256U + sums[1] + (sums[0] >> 8);
    return IsShifted ? sum << (8 - shift) : sum;
  }
  __device__ unsigned result(const int (&sums)[3]) const { return between(sums); }
};

/// Weights of 1. The sum is divided by the area, by multiplying with its reciprocal.
struct Even {
  static constexpr int kWeightDigits = 1;
  static constexpr int kPixelDigits = 2;
  static constexpr int kDropped = 0;
  static constexpr int kFirstByte = 0;
  static constexpr int kResultByte = 0;

  int half_area;
  unsigned reciprocal;
  int shift;

  __device__ int half() const { return half_area; }
  __device__ static unsigned between(const int (&sums)[1]) { return sums[0]; }
  __device__ unsigned result(const int (&sums)[2]) const {
    return __umulhi(sums[1] * 256 + sums[0], reciprocal) >> shift;
  }
};

/// The result that a lane's first row of the band makes; its second makes the one two further on.
/// In this order, each lane ends up with four neighbours.
__device__ int first_result(int lane) { return lane / 8 * 4 + lane / 4 % 2; }

/// One channel of a warp's strip.
template <class Filter, int Steps>
class Strip {
 public:
  /// Takes in 16 more rows. With `Emits`, it returns this lane's two rows of four results, from the
  /// rows that came before these.
  template <bool Emits>
  __device__ __forceinline__ Words<2> advance(const Filter& filter, const Quad* band,
                                              const Quad (&pixels)[Steps]) {
    int across[2][Filter::kWeightDigits][4] = {};
    int down[2][kPlaces][4] = {};
#pragma unroll
    for (int i = 0; i < 8; ++i) down[i / 4][0][i % 4] = filter.half();
#pragma unroll
    for (int step = 0; step < Steps; ++step) {
      const Quad& fresh = pixels[step];
#pragma unroll
      for (int w = 0; w < Filter::kWeightDigits; ++w) {
        const Quad weights = band[(step * Filter::kWeightDigits + w) * kWarpSize];
#pragma unroll
        for (int half = 0; half < 2; ++half) {
          multiply_bytes<false>(across[half][w], weights, fresh[2 * half], fresh[2 * half + 1]);
#pragma unroll
          for (int d = greater(Filter::kDropped - w, 0); Emits && d < Filter::kPixelDigits; ++d) {
            multiply_bytes<false>(down[half][w + d - Filter::kDropped], weights,
                                  kept_[2 * step].digits[half][d],
                                  kept_[2 * step + 1].digits[half][d]);
          }
        }
      }
    }
#pragma unroll
    for (int i = 1; i < 2 * Steps; ++i) kept_[i - 1] = kept_[i];
    Words<2> results{};
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      const Words<4> bytes =
          bytes_of(across, row, [&](auto& sums) { return filter.between(sums); });
#pragma unroll
      for (int d = 0; d < Filter::kPixelDigits; ++d)
        kept_[2 * Steps - 1].digits[row][d] = bytes[Filter::kFirstByte + d];
      results[row] =
          bytes_of(down, row, [&](auto& sums) { return filter.result(sums); })[Filter::kResultByte];
    }
    return results;
  }

 private:
  static constexpr int kPlaces =
      Filter::kWeightDigits + Filter::kPixelDigits - 1 - Filter::kDropped;

  /// Puts the places of four neighbouring sums together, and takes the numbers apart into bytes.
  template <int Places, class Join>
  __device__ __forceinline__ static Words<4> bytes_of(const int (&sums)[2][Places][4], int row,
                                                      const Join& join) {
    Words<4> numbers;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      int places[Places];
#pragma unroll
      for (int place = 0; place < Places; ++place)
        places[place] = sums[i / 2][place][2 * row + i % 2];
      numbers[i] = join(places);
    }
    return transposed(numbers);
  }

  struct Rows {
    unsigned digits[2][Filter::kPixelDigits];
  };
  Rows kept_[2 * Steps] = {};
};

/// Brings a block's rows to shared memory as they are stored, 16 to a stage, some stages ahead.
template <int Channels, int Steps>
class Feeder {
 public:
  static constexpr int kStages = 4;
  // An odd multiple of 16 pixels, so that the rows which a warp reads at once cover all the banks.
  static constexpr int kWidth = kColumns + 2 * margin_of(Steps);
  using Stage = std::uint8_t[kResults][kWidth * Channels];

  __device__ Feeder(const Bordered& in, int plane, int left)
      : column_(in.column(plane,
                          left - margin_of(Steps) + own_byte() / kGroupBytes * Bordered::kGroup)) {
    column_.top += own_byte() % kGroupBytes;
  }

  __device__ __forceinline__ void fetch(int top, Stage& stage) const {
    const int first = static_cast<int>(threadIdx.x) / kPieces;
    if (first >= kRowsAtOnce) return;
    if (top >= 0 && top + kResults <= column_.height) {
      const std::byte* from = column_.top + (top + first) * column_.stride;
#pragma unroll
      for (int i = 0; i < kResults; i += kRowsAtOnce, from += kRowsAtOnce * column_.stride)
        start_copy<kPieceBytes>(stage[slot_of(first) + slot_of(i)] + own_byte(), from, true);
      return;
    }
#pragma unroll 1
    for (int i = first; i < kResults; i += kRowsAtOnce) {
      const int y = inside(top + i, column_.height, column_.border);
      start_copy<kPieceBytes>(stage[slot_of(i)] + own_byte(),
                              column_.top + greater(y, 0) * column_.stride, y >= 0);
    }
  }

  /// This lane's part of one channel's factors. The compiler shares the loads between channels.
  __device__ __forceinline__ static void deal(const Stage& stage, int channel,
                                              Quad (&pixels)[Steps]) {
    const int lane = threadIdx.x % kWarpSize;
    const int left = threadIdx.x / kWarpSize * kResults;
#pragma unroll
    for (int step = 0; step < Steps; ++step) {
      if constexpr (Channels == 1) {
        pixels[step] =
            load_blocks(&stage[lane / 16 * 8 + lane % 8][left + step * kTerms + lane / 8 % 2 * 16]);
      } else {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
          const int x = left + step * kTerms + i % 2 * 16 + lane % 4 * 4;
          pixels[step][i] = by_channel(load_pack<Channels>(reinterpret_cast<const unsigned*>(
              &stage[i / 2 * 8 + lane / 4][x * Channels])))[channel];
        }
      }
    }
  }

 private:
  static constexpr int kGroupBytes = Bordered::kGroup * Channels;
  static constexpr int kPieceBytes = kGroupBytes % 16 == 0 ? 16 : 8;
  static constexpr int kPieces = kWidth * Channels / kPieceBytes;
  static constexpr int kRowsAtOnce =
      static_cast<int>(std::bit_floor(unsigned{lesser(kThreads / kPieces, kResults)}));

  static __device__ int own_byte() { return static_cast<int>(threadIdx.x) % kPieces * kPieceBytes; }
  /// The order of first_result, so that a lane's sums are of four neighbouring rows.
  static __device__ int slot_of(int row) { return row / 2 % 2 * 8 + row / 4 * 2 + row % 2; }

  Bordered::Column column_;
};

template <class Filter>
WARPLIGHT_PORTABLE constexpr int kept_registers(int channels, int steps) {
  return 4 * Filter::kPixelDigits * channels * steps;
}

/// On one multiprocessor, by the registers that the kept rows leave.
template <class Filter, int Channels, int Steps>
constexpr int kBlocksAtOnce = (kept_registers<Filter>(Channels, Steps) <= 36   ? 16
                               : kept_registers<Filter>(Channels, Steps) <= 60 ? 12
                                                                               : 8) /
                              kWarps;

/// The image is cut into rows of strips. All strips, laid end to end, are cut into one equal share
/// for each block.
struct Shares {
  int strips;  ///< Across a plane.
  int planes;
  int stages_down;  ///< Of a strip.
  std::int64_t stages_in_all;
  int stages_each;
};

template <class Filter, int Channels, int Steps>
struct Walk {
  using Feed = Feeder<Channels, Steps>;

  struct Shared {
    Quad weights[Steps * Filter::kWeightDigits][kWarpSize];
    typename Feed::Stage stages[Feed::kStages];
  };

  __device__ __forceinline__ static void run(const Feed& feeder, const Filter& filter,
                                             Shared& shared, View out, int left, int top,
                                             int bottom) {
    const int lane = threadIdx.x % kWarpSize;
    const int x = left + threadIdx.x / kWarpSize * kResults + lane % 4 * 4;
    std::byte* to = out.row(top + first_result(lane)) + x * Channels;
    // `y` is where the results of the rows so far belong.
    const auto stage_at = [&](int y) -> auto& {
      return shared.stages[static_cast<unsigned>(y) / kResults % Feed::kStages];
    };
    const auto fetch = [&](int y) {
      if (y + kResults < bottom) feeder.fetch(y + Steps * kTerms - margin_of(Steps), stage_at(y));
      close_copy_group();
    };
    Strip<Filter, Steps> strips[Channels];
    const auto advance = [&](int y, auto emits) {
      await_copy_groups<Feed::kStages - 2>();
      __syncthreads();
      fetch(y + (Feed::kStages - 1) * kResults);
      Words<Channels> results[2];
#pragma unroll
      for (int c = 0; c < Channels; ++c) {
        Quad pixels[Steps];
        Feed::deal(stage_at(y), c, pixels);
        const Words<2> own = strips[c].template advance<decltype(emits)::value>(
            filter, &shared.weights[0][lane], pixels);
        results[0][c] = own[0];
        results[1][c] = own[1];
      }
      if constexpr (decltype(emits)::value) {
        const int rows = x < out.width ? bottom - y - first_result(lane) : 0;
        if (rows > 0) store_pixels(to, out.width - x, results[0]);
        if (rows > 2) store_pixels(to + 2 * out.stride, out.width - x, results[1]);
        to += kResults * out.stride;
      }
    };
    __syncthreads();
#pragma unroll 1
    for (int i = 0; i < Feed::kStages - 1; ++i) fetch(top - Steps * kTerms + i * kResults);
#pragma unroll 1
    for (int y = top - Steps * kTerms; y < top; y += kResults) advance(y, std::false_type{});
#pragma unroll 1
    for (int y = top; y < bottom; y += kResults) advance(y, std::true_type{});
  }
};

template <class Filter, int Channels, int Steps>
__global__ void __launch_bounds__(kThreads, kBlocksAtOnce<Filter, Channels, Steps>)
    filter_by_band(const __grid_constant__ Bordered in, const __grid_constant__ Planes<View> outs,
                   const __grid_constant__ Band band, Filter filter, Shares shares) {
  using Own = Walk<Filter, Channels, Steps>;
  auto& shared = *dynamic_shared<typename Own::Shared>();
  const int lane = threadIdx.x % kWarpSize;
  for (int i = threadIdx.x / kWarpSize; i < Steps * Filter::kWeightDigits; i += kWarps) {
    shared.weights[i][lane] = band.part(i % Filter::kWeightDigits, i / Filter::kWeightDigits, lane,
                                        first_result(lane), first_result(lane) + 2);
  }
  const std::int64_t first = std::int64_t{block_column()} * shares.stages_each;
  int strip = static_cast<int>(first / shares.stages_down);
  int stage = static_cast<int>(first % shares.stages_down);
  int rest =
      static_cast<int>(lesser<std::int64_t>(shares.stages_each, shares.stages_in_all - first));
#pragma unroll 1
  for (; rest > 0; rest -= shares.stages_down - stage, ++strip, stage = 0) {
    const int plane = strip / shares.strips % shares.planes;
    const int left = strip % shares.strips * kColumns;
    const int above = strip / shares.strips / shares.planes * shares.stages_down;
    // Only a strip at an edge needs the aprons.
    if (left < in.margin || left + kColumns + in.margin > in.whole_width()) await_earlier_kernel();
    const View& out = outs.at[plane];
    Own::run({in, plane, left}, filter, shared, out, left, (above + stage) * kResults,
             lesser((above + lesser(stage + rest, shares.stages_down)) * kResults, out.height));
  }
}

// A block reads many rows before its first result, so for a wide band the blocks are few and long.
// A narrow one is bound by memory. Its blocks each take a short strip, and find their margins in
// the cache.
Shares shares_for(const ConstView& in, int planes, int steps, int blocks_at_once) {
  constexpr int kShortStrip = 25;
  const int strips = divide_up(in.width, kColumns);
  const int down = divide_up(in.height, kResults);
  const std::int64_t stages = std::int64_t{planes} * strips * down;
  const auto each = static_cast<int>(divide_up<std::int64_t>(stages, blocks_at_once));
  if (steps > 1) return {strips, planes, down, stages, each};
  const int own = lesser(lesser(each, down), kShortStrip);
  return {strips, planes, own, stages / down * round_up(down, own), own};
}

template <class Filter, int Channels, int Steps>
void launch_strips(Queue& queue, const Label& label, const PlaneJob& planes, int count,
                   const Band& band, const Filter& filter, Border border) {
  constexpr int kSharedBytes = sizeof(typename Walk<Filter, Channels, Steps>::Shared);
  const ConstView& in = planes.in.at[0];
  const auto kernel = filter_by_band<Filter, Channels, Steps>;
  const Shares shares =
      shares_for(in, count, Steps, resident_blocks(queue, kernel, kThreads, kSharedBytes));
  const auto blocks =
      static_cast<unsigned>(divide_up<std::int64_t>(shares.stages_in_all, shares.stages_each));
  queue.timed(label, [&] {
    launch_early(queue, label.name, kernel, {blocks, kThreads, kSharedBytes},
                 with_aprons(queue, planes.in, count, margin_of(Steps), border), planes.out, band,
                 filter, shares);
  });
}

/// Takes the first of the numbers of steps that reaches the radius.
template <class Filter, int Steps, int... More>
void launch_fitting(Queue& queue, const char* name, const WindowJob& job, const int* weights,
                    const Filter& filter) {
  if constexpr (sizeof...(More) > 0) {
    if (job.radius > margin_of(Steps))
      return launch_fitting<Filter, More...>(queue, name, job, weights, filter);
  }
  Band band;
  for (int tap = 0; tap <= 2 * job.radius; ++tap)
    band.set(margin_of(Steps) - job.radius + tap, weights[tap]);
  const Label label{name, {.bytes = 2 * job.in.bytes()}};
  with_channel_count(job.in.channels, [&](auto channels) {
    // With more, a warp has no registers for the rows of all channels.
    constexpr int kChannels = decltype(channels)::value;
    if constexpr (kept_registers<Filter>(kChannels, Steps) <= 160) {
      launch_strips<Filter, kChannels, Steps>(queue, label, {{job.in}, {job.out}}, 1, band, filter,
                                              job.border);
    } else {
      with_planes(queue, job.in, job.out, kChannels, [&](const PlaneJob& planes) {
        launch_strips<Filter, 1, Steps>(queue, label, planes, kChannels, band, filter, job.border);
      });
    }
  });
}

}  // namespace

void launch_blur(Queue& queue, const Blur& blur) {
  const int radius = blur.weights.radius;
  const bool is_narrow = radius <= margin_of(2);
  const int shift =
      is_narrow ? 0 : std::ilogb(kLargestWeight / 1.001 / blur.weights.at[radius]) - 24;
  int weights[2 * GaussianWeights::kMostRadius + 1];
  std::int64_t rest = std::int64_t{1} << (24 + shift);
  for (int tap = 0; tap <= 2 * radius; ++tap)
    rest -= weights[tap] =
        static_cast<int>(std::lround(std::ldexp(blur.weights.at[tap], 24 + shift)));
  weights[radius] += static_cast<int>(rest);
  const WindowJob job{blur.in, blur.out, blur.border, radius};
  if (is_narrow)
    return launch_fitting<Weighted<false>, 1, 2>(queue, "blur_by_band", job, weights, {0});
  launch_fitting<Weighted<true>, 3, 4, 5, 7, 10, Band::kMostSteps>(queue, "blur_by_band", job,
                                                                   weights, {shift});
}

void launch_box(Queue& queue, const WindowJob& job) {
  int ones[2 * kMostBoxRadius + 1];
  for (int& weight : ones) weight = 1;
  const unsigned area = (2 * job.radius + 1) * (2 * job.radius + 1);
  const int shift = std::ilogb(area);
  const auto reciprocal = static_cast<unsigned>((std::uint64_t{1} << (32 + shift)) / area + 1);
  launch_fitting<Even, 1, 2, 3, 4, 5, 6, 7, 9>(queue, "box_by_band", job, ones,
                                               {static_cast<int>(area / 2), reciprocal, shift});
}

}  // namespace warplight::ops::banded
