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
  const unsigned rows = joined_over_lanes(mine, [](unsigned a, unsigned b) { return a | b; });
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

template <class T>
__device__ __forceinline__ void add_intensity(const RegionSums& regions, int label, int channel,
                                              unsigned mine, const T (&samples)[kRows]) {
  constexpr bool kIsWhole = std::is_integral_v<T>;
  using Number = std::conditional_t<kIsWhole, unsigned, float>;
  using Sum = std::conditional_t<kIsWhole, unsigned, double>;
  using Square = std::conditional_t<kIsWhole, unsigned long long, double>;
  Sum sum = 0;
  Square squares = 0;
  Number least = UINT16_MAX;
  Number most = 0;
  if constexpr (!kIsWhole) least = HUGE_VALF, most = -HUGE_VALF;
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    if ((mine >> i & 1) == 0) continue;
    sum += samples[i];
    squares += Square(samples[i]) * samples[i];
    least = min(least, Number(samples[i]));
    most = max(most, Number(samples[i]));
  }
  sum = sum_over_lanes(sum);
  if (lane_in_warp() == 0)
    atomicAdd(regions.of(label) + RegionSums::kGeometry + channel, 1.0 * sum);
  if (!regions.is_detailed) return;
  squares = sum_over_lanes(squares);
  least = joined_over_lanes(least, [](Number a, Number b) { return min(a, b); });
  most = joined_over_lanes(most, [](Number a, Number b) { return max(a, b); });
  if (lane_in_warp() != 0) return;
  double* own = regions.channel_of(label, channel);
  atomicAdd(own + RegionSums::kSquares, static_cast<double>(squares));
  raise_extreme(own + RegionSums::kLeast, -1.0 * least);
  raise_extreme(own + RegionSums::kMost, most);
}

// A warp holds a tile of 32×32 pixels in its registers, and takes the labels in it one after
// another. So an object costs a few atomics for each tile that it touches, however it winds. The
// pass for the first channel also adds the geometry.
template <class T>
__global__ void __launch_bounds__(128) sum_regions(RegionSums regions, int channel) {
  const int tiles = divide_up(regions.height, kRows);
  const int plane = thread_y() / tiles;
  const int top = thread_y() % tiles * kRows;
  if (plane >= regions.labels.height / regions.height) return;
  const int x = thread_x();
  const int first_row = plane * regions.height + top;
  const int rows = x < regions.labels.width ? regions.height - top : 0;
  const bool has_channel = channel < regions.intensity.channels;
  int labels[kRows];
  T samples[kRows];
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    labels[i] = i < rows ? regions.labels.row<int>(first_row + i)[x] : 0;
    samples[i] =
        i < rows && has_channel
            ? regions.intensity.row<T>(first_row + i)[x * regions.intensity.channels + channel]
            : 0;
  }
  for (int below = INT32_MAX;;) {
    int label = 0;
#pragma unroll
    for (const int own : labels) label = own <= below ? max(label, own) : label;
    label = joined_over_lanes(label, [](int a, int b) { return max(a, b); });
    if (label == 0) return;
    unsigned mine = 0;
#pragma unroll
    for (int i = 0; i < kRows; ++i) mine |= labels[i] == label ? 1U << i : 0;
    if (channel == 0) add_geometry(regions, label, mine, block_column() * kWarpSize, top, plane);
    __syncwarp();
    if (has_channel) add_intensity(regions, label, channel, mine, samples);
    __syncwarp();
    below = label - 1;
  }
}

// A warp has a word of each of a few rows, and its vote gives their bits. Its two outer lanes
// fetch the pixels beside them.
constexpr int kRimRows = 16;

__global__ void find_rim_bits(RimBits bits) {
  const int lane = lane_in_warp();
  const int x = thread_x();
  const int top = thread_y() * kRimRows;
  if (x - lane >= bits.labels.width) return;
  int own[kRimRows + 2];
#pragma unroll
  for (int i = 0; i < kRimRows + 2; ++i) own[i] = bits.label_at(x, top - 1 + i);
  const int beside =
      bits.label_at(x - lane + (lane < kRimRows ? -1 : kWarpSize), top + lane % kRimRows);
  unsigned word = 0;
#pragma unroll
  for (int i = 0; i < kRimRows; ++i) {
    const int outer = __shfl_sync(kWholeWarp, beside, lane == 0 ? i : kRimRows + i);
    const int left = __shfl_up_sync(kWholeWarp, own[i + 1], 1);
    const int right = __shfl_down_sync(kWholeWarp, own[i + 1], 1);
    const unsigned votes = __ballot_sync(
        kWholeWarp, RimBits::is_rim(own[i + 1], own[i], own[i + 2], lane == 0 ? outer : left,
                                    lane == kWarpSize - 1 ? outer : right));
    if (lane == i) word = votes;
  }
  if (lane >= kRimRows || top + lane >= bits.labels.height) return;
  const int place = (top + lane) * bits.across() + x / kWarpSize;
  bits.words[place] = word;
  bits.counts[place] = __popc(word);
}

struct HasPixels {
  RegionSums regions;

  __device__ bool operator()(int index) const { return regions.of(index + 1)[0] > 0; }
};

struct ListLabel {
  int* labels;

  __device__ void operator()(int index, int rank) const { labels[rank] = index + 1; }
};

__global__ void describe_regions(RegionRow describe, const int* labels, View table) {
  const auto row = static_cast<int>(thread_index());
  if (row < table.height) describe(labels[row], table.row<double>(row));
}

}  // namespace

int launch_region_sums(Queue& queue, const RegionSums& regions) {
  const Label label{"sum_regions", {.bytes = regions.labels.bytes() + regions.intensity.bytes()}};
  queue.timed(label, [&] {
    queue.zero(regions.sums, sizeof(double) * regions.highest_label * regions.stride());
    const int tiles = regions.labels.height / regions.height * divide_up(regions.height, kRows);
    with_pixel_type(regions.intensity.dtype, [&]<class T>(T) {
      for (int c = 0; c < greater(regions.intensity.channels, 1); ++c)
        launch(queue, label, sum_regions<T>, grid_over(regions.labels.width, tiles, kWarpSize, 4),
               regions, c);
    });
  });
  return Ranking(queue, "count regions", regions.highest_label, HasPixels{regions}).total();
}

void launch_rim_bits(Queue& queue, const RimBits& bits) {
  launch(queue, {"find_rim_bits"}, find_rim_bits,
         grid_over(bits.labels.width, divide_up(bits.labels.height, kRimRows), 256, 1), bits);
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
