#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/measure/ranking.cuh"
#include "compute/ops/measure/regions/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kRows = 32;

/// Adds up a tile's piece of an object, of which each lane has the rows in `mine` of its column.
/// Lane i then adds the i-th number, so that one atomic instruction takes them all.
__device__ void add_geometry(const RegionSums& regions, int label, unsigned mine, int left, int top,
                             int plane) {
  const int lane = lane_in_warp();
  int sum_of_rows = 0;
  int squares = 0;
  for (unsigned rest = mine; rest != 0;) {
    // A whole run at a time: from its first row, to the first after it.
    const int first = lowest_bit_of(rest);
    const unsigned carried = rest + (1U << first);
    const int end = carried == 0 ? kRows : lowest_bit_of(carried);
    sum_of_rows += (end * (end - 1) - first * (first - 1)) / 2;
    squares += ((end - 1) * end * (2 * end - 1) - (first - 1) * first * (2 * first - 1)) / 6;
    rest &= carried;
  }
  // Small sums share a word: a tile has 1024 pixels, and its places add up to less than 2^14.
  const int count = __popc(mine);
  const int counts = sum_over_lanes(count << 16 | count * lane);
  const double n = counts >> 16;
  const double own_x = counts & 0xFFFF;
  const double own_y = sum_over_lanes(sum_of_rows);
  const double x = own_x + n * left;
  const double y = own_y + n * top;
  const double z = plane;
  if (lane < RegionSums::kGeometry)
    atomicAdd(regions.of(label) + lane, lane == 0 ? n : lane == 1 ? x : lane == 2 ? y : n * z);
  if (!regions.is_detailed) return;

  const unsigned columns = __ballot_sync(kWholeWarp, mine != 0);
  const unsigned rows = bits_over_lanes(mine);
  const auto highest = [](unsigned bits) { return 31 - __clz(static_cast<int>(bits)); };
  const double products[] = {sum_over_lanes(count * lane * lane) + (own_x + x) * left,
                             sum_over_lanes(sum_of_rows * lane) + own_y * left + x * top,
                             sum_over_lanes(squares) + (own_y + y) * top,
                             x * z,
                             y * z,
                             n * z * z};
  const double extremes[] = {-1.0 * (left + lowest_bit_of(columns)),
                             1.0 * (left + highest(columns)),
                             -1.0 * (top + lowest_bit_of(rows)),
                             1.0 * (top + highest(rows)),
                             -z,
                             z};
  double product = 0;
  double extreme = 0;
#pragma unroll
  for (int i = 0; i < 6; ++i) {
    if (lane == i) product = products[i], extreme = extremes[i];
  }
  if (lane >= 6) return;
  atomicAdd(regions.shape_of(label) + RegionSums::kProducts + lane, product);
  raise_extreme(regions.shape_of(label) + RegionSums::kExtremes + lane, extreme);
}

template <class Number>
__device__ __forceinline__ void add_intensity(const RegionSums& regions, int label, int channel,
                                              unsigned mine, Number (&samples)[kRows]) {
  constexpr bool kIsWhole = std::is_integral_v<Number>;
  using Sum = std::conditional_t<kIsWhole, unsigned, double>;
  using Square = std::conditional_t<kIsWhole, unsigned long long, double>;
  Sum sum = 0;
  Square squares = 0;
  Number least = UINT16_MAX;
  Number most = 0;
  if constexpr (!kIsWhole) least = HUGE_VALF, most = -HUGE_VALF;
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    // Or the compiler would keep all the squares from one label to the next.
    if constexpr (kIsWhole)
      asm volatile("" : "+r"(samples[i]));
    else
      asm volatile("" : "+f"(samples[i]));
    if ((mine >> i & 1) == 0) continue;
    const Sum sample = samples[i];
    sum += sample;
    squares += Square(sample) * sample;
    least = min(least, samples[i]);
    most = max(most, samples[i]);
  }
  sum = sum_over_lanes(sum);
  if (lane_in_warp() == 0)
    atomicAdd(regions.of(label) + RegionSums::kGeometry + channel, 1.0 * sum);
  if (!regions.is_detailed) return;
  squares = sum_over_lanes(squares);
  const Number negated_least = most_over_lanes(-least);
  most = most_over_lanes(most);
  if (lane_in_warp() != 0) return;
  double* own = regions.channel_of(label, channel);
  atomicAdd(own + RegionSums::kSquares, static_cast<double>(squares));
  raise_extreme(own + RegionSums::kLeast, negated_least);
  raise_extreme(own + RegionSums::kMost, most);
}

/// The rim pixels of a tile, and the labels around it that they depend on.
class TileRims {
 public:
  __device__ TileRims(const RimBits& bits, int left, int top)
      : bits_(bits), left_(left), top_(top) {
    if (bits.words == nullptr) return;
    const int lane = lane_in_warp();
    above_ = bits.label_at(left + lane, top - 1);
    below_ = bits.label_at(left + lane, top + kRows);
    before_ = bits.label_at(left - 1, top + lane);
    after_ = bits.label_at(left + kWarpSize, top + lane);
  }

  /// Each lane has the rows in `mine` of its column.
  __device__ __forceinline__ void add(int label, unsigned mine) {
    if (bits_.words == nullptr) return;
    const unsigned before = __ballot_sync(kWholeWarp, before_ == label);
    const unsigned after = __ballot_sync(kWholeWarp, after_ == label);
    const unsigned left = __shfl_up_sync(kWholeWarp, mine, 1);
    const unsigned right = __shfl_down_sync(kWholeWarp, mine, 1);
    const unsigned enclosed = (mine << 1 | (above_ == label ? 1U : 0U)) &
                              (mine >> 1 | (below_ == label ? 1U << 31 : 0U)) &
                              (lane_in_warp() == 0 ? before : left) &
                              (lane_in_warp() == kWarpSize - 1 ? after : right);
    column_ |= mine & ~enclosed;
  }

  __device__ __forceinline__ void store() const {
    if (bits_.words == nullptr) return;
    const unsigned word = transposed_bits(column_);
    const int y = top_ + lane_in_warp();
    if (y >= bits_.labels.height) return;
    const int place = y * bits_.across() + left_ / kWarpSize;
    bits_.words[place] = word;
    bits_.counts[place] = __popc(word);
  }

 private:
  const RimBits& bits_;
  int left_;
  int top_;
  int above_ = 0;
  int below_ = 0;
  int before_ = 0;
  int after_ = 0;
  unsigned column_ = 0;
};

constexpr int kTileThreads = 128;

// A warp holds a tile of 32×32 pixels in its registers, and takes the labels in it one after
// another. So an object costs a few atomics for each tile that it touches, however it winds. The
// pass for the first channel also adds the geometry.
template <class T>
__global__ void __launch_bounds__(kTileThreads, 4)
    sum_regions(RegionSums regions, const __grid_constant__ RimBits bits, int channel,
                RegionTally* tally) {
  const int tiles = divide_up(regions.height, kRows);
  const int plane = thread_y() / tiles;
  const int top = thread_y() % tiles * kRows;
  const int x = thread_x();
  const int left = x - lane_in_warp();
  if (plane >= regions.labels.height / regions.height || left >= regions.labels.width) return;
  const int first_row = plane * regions.height + top;
  const int rows = x < regions.labels.width ? regions.height - top : 0;
  const bool has_channel = channel < regions.intensity.channels;
  unsigned labels[kRows];
  std::conditional_t<std::is_integral_v<T>, int, float> samples[kRows] = {};
  const std::byte* from = regions.labels.row(first_row) + x * sizeof(int);
#pragma unroll
  for (int i = 0; i < kRows; ++i, from += regions.labels.stride)
    labels[i] = i < rows ? __ldg(reinterpret_cast<const unsigned*>(from)) : 0;
  if (has_channel) {
    from = regions.intensity.row(first_row) +
           (std::int64_t{x} * regions.intensity.channels + channel) * sizeof(T);
#pragma unroll
    for (int i = 0; i < kRows; ++i, from += regions.intensity.stride)
      samples[i] = i < rows ? __ldg(reinterpret_cast<const T*>(from)) : 0;
  }
  TileRims rims(bits, left, top);
  for (unsigned label = 0;;) {
    // Less the last label, those below it wrap round, and lie above all that are done.
    unsigned highest = 0;
#pragma unroll
    for (const unsigned own : labels) highest = max(highest, own - label);
    const unsigned next = label + most_over_lanes(highest);
    if (next == 0 || (label != 0 && next >= label)) return rims.store();
    label = next;
    if (label > static_cast<unsigned>(regions.highest_label)) {
      tally->has_others = true;
      return;
    }
    unsigned mine = 0;
#pragma unroll
    for (int i = 0; i < kRows; ++i) mine |= labels[i] == label ? 1U << i : 0;
    rims.add(label, mine);
    if (channel == 0) add_geometry(regions, label, mine, left, top, plane);
    __syncwarp();
    if (has_channel) add_intensity(regions, label, channel, mine, samples);
    __syncwarp();
  }
}

struct HasPixels {
  RegionSums regions;

  __device__ bool operator()(int index) const { return regions.of(index + 1)[0] > 0; }
};

__global__ void tally_regions(HasPixels has_pixels, RegionTally* tally) {
  const int index = static_cast<int>(thread_index());
  const unsigned present =
      __ballot_sync(kWholeWarp, index < has_pixels.regions.highest_label && has_pixels(index));
  if (present == 0 || lane_in_warp() != 0) return;
  atomicAdd(&tally->present, __popc(present));
  atomicMax(&tally->highest, index + kWarpSize - __clz(static_cast<int>(present)));
}

struct ListLabel {
  int* labels;

  __device__ void operator()(int index, int rank) const { labels[rank] = index + 1; }
};

__global__ void describe_regions(RegionRow describe, const int* labels, View table) {
  const auto row = static_cast<int>(thread_index());
  if (row < table.height) describe(labels[row], table.row<double>(row));
}

}  // namespace

RegionTally launch_region_sums(Queue& queue, const RegionSums& regions, const RimBits& bits) {
  const Label label{"sum_regions", {.bytes = regions.labels.bytes() + regions.intensity.bytes()}};
  auto* tally = queue.scratch<RegionTally>(1);
  queue.timed(label, [&] {
    queue.zero(tally, sizeof *tally);
    queue.zero(regions.sums, sizeof(double) * regions.highest_label * regions.stride());
    const int tiles = regions.labels.height / regions.height * divide_up(regions.height, kRows);
    with_pixel_type(regions.intensity.dtype, [&]<class T>(T) {
      for (int c = 0; c < greater(regions.intensity.channels, 1); ++c)
        launch(queue, label, sum_regions<T>,
               grid_over(regions.labels.width, tiles, kTileThreads, 1), regions,
               c == 0 ? bits : RimBits{}, c, tally);
    });
    launch(queue, label, tally_regions, grid_along(regions.highest_label), HasPixels{regions},
           tally);
  });
  return queue.read(tally);
}

void launch_region_table(Queue& queue, const RegionRow& describe, const View& table) {
  const RegionSums& regions = describe.regions;
  int* labels = queue.scratch<int>(table.height);
  Ranking(queue, "place regions", regions.highest_label, HasPixels{regions})
      .for_each("list regions", ListLabel{labels});
  launch(queue, {"describe_regions", {.bytes = table.bytes()}}, describe_regions,
         grid_along(table.height, 64), describe, labels, table);
}

}  // namespace warplight::ops
