// Both passes of a separable filter, as products with one band.
//
// A warp walks down a strip of 16 columns, 16 rows at a time. It filters them along their rows, and
// the sums come out in the very lanes that need them as the factor of the second product. So the
// rows that the filter down the columns still needs stay in registers.

#include <cmath>

#include "compute/cuda/kernel/occupancy.cuh"
#include "compute/ops/filter/banded/band.cuh"
#include "compute/ops/filter/banded/banded.hpp"
#include "compute/ops/filter/banded/planes.cuh"

namespace warplight::ops::banded {
namespace {

using namespace cuda;

constexpr int kWarps = 8;
constexpr int kThreads = kWarps * kWarpSize;
constexpr int kColumns = kWarps * kResults;

/// How far before its first result a band of so many steps begins. It is also the widest radius.
WARPLIGHT_PORTABLE constexpr int margin_of(int steps) { return (steps * kTerms - kResults) / 2; }

/// Weights that add up to 2^(24 + shift). Between the passes a pixel has two digits of fraction.
struct Weighted {
  static constexpr int kWeightDigits = kDigits;
  static constexpr int kPixelDigits = 3;
  static constexpr int kDropped = 2;  // The lowest places of a product of the two.
  static constexpr int kFirstByte = 1;
  static constexpr int kResultByte = 3;
  /// With more steps, a warp has no registers for the rows of several channels.
  static constexpr int kMostStepsTogether = 2;

  int shift;

  __device__ unsigned between(const int (&sums)[3]) const {
    return sums[2] * (0x10000U >> shift) + sums[1] * (0x100U >> shift) + (sums[0] >> shift);
  }
  __device__ unsigned result(const int (&sums)[3]) const { return between(sums) + (1U << 23); }
};

/// Weights of 1. The sum is divided by the area, by multiplying with its reciprocal.
struct Even {
  static constexpr int kWeightDigits = 1;
  static constexpr int kPixelDigits = 2;
  static constexpr int kDropped = 0;
  static constexpr int kFirstByte = 0;
  static constexpr int kResultByte = 0;
  /// With two, the kernel for three channels fails `check` under nvcc 13.0, for no known reason.
  static constexpr int kMostStepsTogether = 1;

  unsigned half_area;
  unsigned reciprocal;
  int shift;

  __device__ static unsigned between(const int (&sums)[1]) { return sums[0]; }
  __device__ unsigned result(const int (&sums)[2]) const {
    return __umulhi(sums[1] * 256 + sums[0] + half_area, reciprocal) >> shift;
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
                                              const std::uint8_t* pixels) {
    int across[2][Filter::kWeightDigits][4] = {};
    int down[2][kPlaces][4] = {};
#pragma unroll
    for (int step = 0; step < Steps; ++step) {
      const Quad fresh = load_blocks(pixels + step * kTerms);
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

/// Brings a block's next 16 rows to shared memory, by way of registers, so that their loads are
/// under way while the rows before are worked on.
template <int Channels, int Steps>
class Feeder {
 public:
  // An odd multiple of 16 bytes, so that eight rows cover all the banks.
  static constexpr int kWidth = kColumns + 2 * margin_of(Steps);
  using Stage = std::uint8_t[Channels][kResults][kWidth];

  __device__ Feeder(const Bordered& in, int left)
      : column_(in.column(blockIdx.z, left - margin_of(Steps) + own_x())) {}

  __device__ __forceinline__ void fetch(int top) {
#pragma unroll
    for (int round = 0; round < kRounds; ++round) {
      if (has_row(round)) column_.load(top + own_y(round), coming_[round]);
    }
  }

  __device__ __forceinline__ void put(Stage& stage) const {
#pragma unroll
    for (int round = 0; round < kRounds; ++round) {
      if (!has_row(round)) continue;
      // The order of first_result, so that a lane's sums are of four neighbouring rows.
      const int y = own_y(round);
      const int slot = y / 2 % 2 * 8 + y / 4 * 2 + y % 2;
      const auto place = [&](int c) {
        return reinterpret_cast<unsigned*>(&stage[c][slot][own_x()]);
      };
      if constexpr (Channels == 1) {
        store_pack(place(0), coming_[round]);
      } else {
        const Words<Channels> words = by_channel(coming_[round]);
#pragma unroll
        for (int c = 0; c < Channels; ++c) *place(c) = words[c];
      }
    }
  }

 private:
  static constexpr int kPixels = Channels == 1 ? 8 : 4;
  static constexpr int kWords = kPixels * Channels / 4;
  static constexpr int kGroups = kWidth / kPixels;
  static constexpr int kRowsAtOnce = kThreads / kGroups;
  static constexpr int kRounds = divide_up(kResults, kRowsAtOnce);

  static __device__ int own_x() { return threadIdx.x % kGroups * kPixels; }
  static __device__ int own_y(int round) { return threadIdx.x / kGroups + round * kRowsAtOnce; }
  static __device__ bool has_row(int round) {
    return threadIdx.x < kRowsAtOnce * kGroups && own_y(round) < kResults;
  }

  Bordered::Column column_;
  Words<kWords> coming_[kRounds] = {};
};

/// On one multiprocessor, by the registers that the kept rows leave.
template <class Filter, int Channels, int Steps>
constexpr int kBlocksAtOnce = 4 * Filter::kPixelDigits* Channels* Steps <= 48 ? 2 : 1;

template <class Filter, int Channels, int Steps>
__global__ void __launch_bounds__(kThreads, kBlocksAtOnce<Filter, Channels, Steps>)
    filter_by_band(const __grid_constant__ Bordered in, const __grid_constant__ Planes<View> outs,
                   const __grid_constant__ Band band, Filter filter, int rows_each) {
  using Feed = Feeder<Channels, Steps>;
  __shared__ Quad weights[Steps * Filter::kWeightDigits][kWarpSize];
  alignas(16) __shared__ typename Feed::Stage stages[2];
  const int lane = threadIdx.x % kWarpSize;
  const int warp = threadIdx.x / kWarpSize;
  const View& out = outs.at[blockIdx.z];
  const int left = block_column() * kColumns;
  const int top = static_cast<int>(blockIdx.y) * rows_each;
  const int bottom = lesser(top + rows_each, out.height);

  Feed feeder(in, left);
  feeder.fetch(top - margin_of(Steps));
  for (int i = warp; i < Steps * Filter::kWeightDigits; i += kWarps) {
    weights[i][lane] = band.part(i % Filter::kWeightDigits, i / Filter::kWeightDigits, lane,
                                 first_result(lane), first_result(lane) + 2);
  }

  Strip<Filter, Steps> strips[Channels];
  const int x = left + warp * kResults + lane % 4 * 4;
  // `y` is where the results of the rows so far belong.
  const auto advance = [&](int y, auto emits) {
    typename Feed::Stage& stage = stages[y / kResults & 1];
    feeder.put(stage);
    __syncthreads();
    if (y + 2 * kResults < bottom) feeder.fetch(y + Steps * kTerms + kResults - margin_of(Steps));
    Words<Channels> results[2];
#pragma unroll
    for (int c = 0; c < Channels; ++c) {
      const Words<2> own = strips[c].template advance<decltype(emits)::value>(
          filter, &weights[0][lane],
          &stage[c][lane / 16 * 8 + lane % 8][warp * kResults + lane / 8 % 2 * 16]);
      results[0][c] = own[0];
      results[1][c] = own[1];
    }
#pragma unroll
    for (int row = 0; decltype(emits)::value && row < 2; ++row) {
      const int own_y = y + first_result(lane) + 2 * row;
      if (x < out.width && own_y < bottom) store_pixels(out, x, own_y, results[row]);
    }
  };
#pragma unroll 1
  for (int y = top - Steps * kTerms; y < top; y += kResults) advance(y, std::false_type{});
#pragma unroll 1
  for (int y = top; y < bottom; y += kResults) advance(y, std::true_type{});
}

template <class Filter, int Channels, int Steps>
void launch_strips(Queue& queue, const Label& label, const PlaneJob& planes, int count,
                   const Band& band, const Filter& filter, Border border) {
  const ConstView& in = planes.in.at[0];
  const int strips = divide_up(in.width, kColumns);
  const auto kernel = filter_by_band<Filter, Channels, Steps>;
  const int rows =
      kResults * share_of_each_block(divide_up(in.height, kResults), strips * count, Steps + 2,
                                     resident_blocks(queue, kernel, kThreads));
  queue.timed(label, [&] {
    launch(queue, label, kernel, {dim3(strips, divide_up(in.height, rows), count), kThreads},
           with_aprons(queue, planes.in, count, margin_of(Steps), border), planes.out, band, filter,
           rows);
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
  if constexpr (Steps <= Filter::kMostStepsTogether) {
    with_channel_count(job.in.channels, [&](auto channels) {
      launch_strips<Filter, decltype(channels)::value, Steps>(queue, label, {{job.in}, {job.out}},
                                                              1, band, filter, job.border);
    });
  } else {
    with_planes(queue, job.in, job.out, job.in.channels, [&](const PlaneJob& planes) {
      launch_strips<Filter, 1, Steps>(queue, label, planes, job.in.channels, band, filter,
                                      job.border);
    });
  }
}

}  // namespace

void launch_blur(Queue& queue, const Blur& blur) {
  const int radius = blur.weights.radius;
  const int shift = lesser(std::ilogb(kLargestWeight / 1.001 / blur.weights.at[radius]) - 24, 8);
  int weights[2 * GaussianWeights::kMostRadius + 1];
  std::int64_t rest = std::int64_t{1} << (24 + shift);
  for (int tap = 0; tap <= 2 * radius; ++tap)
    rest -= weights[tap] =
        static_cast<int>(std::lround(std::ldexp(blur.weights.at[tap], 24 + shift)));
  weights[radius] += static_cast<int>(rest);
  launch_fitting<Weighted, 1, 2, 3, 4, 5, 7, 10, Band::kMostSteps>(
      queue, "blur_by_band", {blur.in, blur.out, blur.border, radius}, weights, {shift});
}

void launch_box(Queue& queue, const WindowJob& job) {
  int ones[2 * kMostBoxRadius + 1];
  for (int& weight : ones) weight = 1;
  const unsigned area = (2 * job.radius + 1) * (2 * job.radius + 1);
  const int shift = std::ilogb(area);
  const auto reciprocal = static_cast<unsigned>((std::uint64_t{1} << (32 + shift)) / area + 1);
  launch_fitting<Even, 1, 2, 3, 5, 7, 9>(queue, "box_by_band", job, ones,
                                         {area / 2, reciprocal, shift});
}

}  // namespace warplight::ops::banded
