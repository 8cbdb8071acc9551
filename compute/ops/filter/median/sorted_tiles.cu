// Wide medians of u16 and f32, which have too many levels for a histogram. Overlapping tiles are
// sorted, and the order of each is cut into bins of equal length. A sample's bin is a byte, so the
// histograms of bytes find the bin of each median. That bin's samples are then gone through in
// order, counting those that lie in the window.

#include <bit>

#include <cub/device/device_radix_sort.cuh>

#include "compute/cuda/kernel/occupancy.cuh"
#include "compute/ops/filter/median/histogram.cuh"
#include "compute/ops/primitive/cub_call.cuh"

namespace warplight::ops {
namespace {

using namespace histogram;

constexpr int kAxisBits = 9;
constexpr int kPlaceBits = 2 * kAxisBits;
/// From the top: a sample's tile, its order, and its y and x in the tile.
using Key = std::uint64_t;

constexpr unsigned kOrderOfGap = ~0U;
constexpr int kBinOfGaps = kLevels - 1;

/// The places of 32 samples that follow each other in order. A word has the same bit of them all.
struct alignas(16) Places {
  unsigned bits[kPlaceBits];
};

/// The bin of a median, and how many of the window's samples come before it there.
struct alignas(4) Lead {
  std::uint16_t bin;
  std::uint16_t rank;
};

/// Some of the tiles, which are sorted together.
struct Batch {
  WindowJob job;
  int side;  ///< Of a tile with its margins: a power of two.
  int across;
  int first;
  int count;
  Places* places;
  Lead* leads;
  View bins;  ///< The tiles, one below the other.

  struct Tile {
    int channel;
    int left;
    int top;
    int columns;  ///< Of results, as the rows are.
    int rows;
  };

  WARPLIGHT_PORTABLE int results() const { return side - 2 * job.radius; }
  WARPLIGHT_PORTABLE int area() const { return side * side; }
  __device__ int places_in_bin() const { return divide_up(area() / kWarpSize, kBinOfGaps); }
  __device__ Tile tile(int index) const {
    const int square = (first + index) / job.in.channels;
    const int left = square % across * results();
    const int top = square / across * results();
    return {(first + index) % job.in.channels, left, top, lesser(results(), job.in.width - left),
            lesser(results(), job.in.height - top)};
  }
  __device__ Lead& lead(int index, int x, int y) const {
    return leads[(index * side + y) * side + x];
  }
};

constexpr int kKeysEach = 8;

template <class T>
__global__ void make_keys(Batch batch, Key* keys) {
  const WindowJob& job = batch.job;
  const int index = block_row();
  const Batch::Tile tile = batch.tile(index);
  const int x = static_cast<int>(threadIdx.x);
  T samples[kKeysEach];
#pragma unroll
  for (int i = 0; i < kKeysEach; ++i) {
    samples[i] = sample_at<T>(job.in, tile.left - job.radius + x,
                              tile.top - job.radius + block_column() * kKeysEach + i, tile.channel,
                              job.border);
  }
#pragma unroll
  for (int i = 0; i < kKeysEach; ++i) {
    const int y = block_column() * kKeysEach + i;
    const unsigned order = samples[i] != samples[i] ? kOrderOfGap : order_of(samples[i]);
    keys[(index * batch.side + y) * batch.side + x] =
        (static_cast<Key>(index) << 8 * sizeof(T) | order) << kPlaceBits | y << kAxisBits | x;
  }
}

template <class T>
__global__ void cut_into_bins(Batch batch, const Key* sorted) {
  const int index = block_row();
  const int first = block_column() * kKeysEach * static_cast<int>(blockDim.x) + threadIdx.x;
  Key keys[kKeysEach];
#pragma unroll
  for (int i = 0; i < kKeysEach; ++i)
    keys[i] = sorted[index * batch.area() + first + i * blockDim.x];
#pragma unroll
  for (int i = 0; i < kKeysEach; ++i) {
    constexpr int kMask = (1 << kAxisBits) - 1;
    const int word = static_cast<int>((first + i * blockDim.x) / kWarpSize);
    const auto place = static_cast<unsigned>(keys[i]);
    const bool is_gap =
        !std::is_integral_v<T> && static_cast<unsigned>(keys[i] >> kPlaceBits) == kOrderOfGap;
    batch.bins.row<std::uint8_t>(index * batch.side + (place >> kAxisBits & kMask))[place & kMask] =
        is_gap ? kBinOfGaps : word / batch.places_in_bin();
    const unsigned bits = transposed_bits(place);
    if (lane_in_warp() < kPlaceBits)
      batch.places[index * batch.area() / kWarpSize + word].bits[lane_in_warp()] = bits;
  }
}

__global__ void __launch_bounds__(kThreads) find_bins(Batch batch, int rows_each) {
  __shared__ Counts counts;
  counts.clear();
  const int strips = divide_up(batch.results(), kWarpSize);
  const int index = thread_x() / kWarpSize / strips;
  const int left = thread_x() / kWarpSize % strips * kWarpSize;
  const int top = block_row() * rows_each;
  if (index >= batch.count) return;
  const Batch::Tile tile = batch.tile(index);
  if (left >= tile.columns || top >= tile.rows) return;
  const Strip strip{batch.bins,
                    Border::clamp,
                    2 * batch.job.radius + 1,
                    0,
                    left,
                    index * batch.side + top,
                    lesser(rows_each, tile.rows - top)};
  Walk(strip, counts).run([&](int row, const Median& median) {
    batch.lead(index, left + lane_in_warp(), top + row) = {
        static_cast<std::uint16_t>(median.has_top ? kBinOfGaps : median.level),
        static_cast<std::uint16_t>(median.rank)};
  });
}

/// Compares 32 numbers with a range at once, from their lowest bits up.
class Range {
 public:
  __device__ __forceinline__ Range(int first, int last) {
#pragma unroll
    for (int bit = 0; bit < kAxisBits; ++bit) {
      first_[bit] = -(first >> bit & 1);
      last_[bit] = -(last >> bit & 1);
    }
  }

  __device__ __forceinline__ unsigned holds(const unsigned* bits) const {
    unsigned before = 0;
    unsigned after = 0;
#pragma unroll
    for (int bit = 0; bit < kAxisBits; ++bit) {
      before = borrow(bits[bit], first_[bit], before);
      after = borrow(last_[bit], bits[bit], after);
    }
    return ~(before | after);
  }

 private:
  /// Of a - b - `borrowed`: the majority of not a, b and that.
  static __device__ unsigned borrow(unsigned a, unsigned b, unsigned borrowed) {
    asm("lop3.b32 %0, %1, %2, %0, 0x8E;" : "+r"(borrowed) : "r"(a), "r"(b));
    return borrowed;
  }

  unsigned first_[kAxisBits];
  unsigned last_[kAxisBits];
};

template <class T>
__global__ void search_bins(Batch batch, const Key* sorted) {
  const auto index = static_cast<int>(blockIdx.z);
  const Batch::Tile tile = batch.tile(index);
  const int x = thread_x();
  const auto y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  if (x >= tile.columns || y >= tile.rows) return;
  const Lead lead = batch.lead(index, x, y);
  unsigned order = kOrderOfGap;
  if (lead.bin != kBinOfGaps) {
    const Range columns(x, x + 2 * batch.job.radius);
    const Range rows(y, y + 2 * batch.job.radius);
    int word = index * batch.area() / kWarpSize + lead.bin * batch.places_in_bin();
    int rank = lead.rank;
    unsigned within = 0;
    // The words after the last belong to the bins, so reading one ahead is safe.
    for (Places coming = batch.places[word];; ++word) {
      const Places places = coming;
      coming = batch.places[word + 1];
      within = columns.holds(places.bits) & rows.holds(places.bits + kAxisBits);
      if (rank < __popc(within)) break;
      rank -= __popc(within);
    }
    order =
        static_cast<unsigned>(sorted[word * kWarpSize + __fns(within, 0, rank + 1)] >> kPlaceBits);
  }
  const View& out = batch.job.out;
  out.row<T>(tile.top + y)[(tile.left + x) * out.channels + tile.channel] =
      sample_of_order<T>(order);
}

template <class T>
void launch_batch(Queue& queue, Batch batch, cub::DoubleBuffer<Key> keys, const auto& room_for) {
  const int count = batch.count * batch.area();
  const Grid by_rows{blocks_of(batch.side / kKeysEach, batch.count), dim3(batch.side)};
  launch(queue, {"make_keys", Cost{(8.0 + sizeof(T)) * count}}, make_keys<T>, by_rows, batch,
         keys.Current());
  const int end_bit = kPlaceBits + 8 * sizeof(T) + std::bit_width(batch.count - 1U);
  call_cub(
      queue, {"cub::DeviceRadixSort", Cost{16.0 * count}},
      [&](void* room, std::size_t& size) {
        return cub::DeviceRadixSort::SortKeys(room, size, keys, count, kPlaceBits, end_bit,
                                              queue.stream());
      },
      room_for);
  // All the rest fits in the sort's spare array.
  static_assert(sizeof(Lead) + 1 + 1.0 * sizeof(Places) / kWarpSize <= sizeof(Key));
  batch.leads = reinterpret_cast<Lead*>(keys.Alternate());
  batch.places = reinterpret_cast<Places*>(batch.leads + count);
  batch.bins = {reinterpret_cast<std::byte*>(batch.places + count / kWarpSize),
                DType::u8,
                batch.side,
                batch.count * batch.side,
                1,
                batch.side};
  launch(queue, {"cut_into_bins", Cost{11.5 * count}}, cut_into_bins<T>, by_rows, batch,
         keys.Current());
  const int results = batch.results();
  const int blocks = divide_up(batch.count * divide_up(results, kWarpSize), kWarps);
  const int rows_each = share_of_each_block(results, blocks, batch.job.radius,
                                            resident_blocks(queue, find_bins, kThreads));
  launch(queue, {"find_bins", Cost{5.0 * count}}, find_bins,
         {blocks_of(blocks, divide_up(results, rows_each)), kThreads}, batch, rows_each);
  Grid pixels = grid_over(results, results, kWarpSize, 4);
  pixels.blocks.z = batch.count;
  launch(queue, {"search_bins", Cost{(6.5 + sizeof(T)) * count}}, search_bins<T>, pixels, batch,
         keys.Current());
}

}  // namespace

void launch_median_by_sorted_tiles(Queue& queue, const WindowJob& job) {
  const ConstView& in = job.in;
  Batch batch{};
  batch.job = job;
  // A large tile has less margin to sort, but longer bins to search.
  batch.side = job.radius <= 48 ? 256 : 1 << kAxisBits;
  batch.across = divide_up(in.width, batch.results());
  const int tiles = batch.across * divide_up(in.height, batch.results()) * in.channels;
  // A key takes 16 bytes, so this keeps to four times the image, from 32 to 256 MiB.
  const int most_keys = static_cast<int>(clamp_to(in.bytes() / 4, 0x1p21, 0x1p24));
  const int each = divide_up(tiles, divide_up(tiles, most_keys / batch.area()));
  const cub::DoubleBuffer<Key> keys(queue.scratch<Key>(each * batch.area()),
                                    queue.scratch<Key>(each * batch.area()));
  std::byte* room = nullptr;
  std::size_t room_size = 0;
  const auto room_for = [&](std::size_t size) {
    if (size > room_size) room = queue.scratch<std::byte>(room_size = size);
    return room;
  };
  for (; batch.first < tiles; batch.first += each) {
    batch.count = lesser(each, tiles - batch.first);
    if (in.dtype == DType::f32)
      launch_batch<float>(queue, batch, keys, room_for);
    else
      launch_batch<std::uint16_t>(queue, batch, keys, room_for);
  }
}

}  // namespace warplight::ops
