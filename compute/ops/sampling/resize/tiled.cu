// Both passes of a resize with any filter, in one kernel. A block makes a tile of kTileRows rows.
// Each warp sums one of them down the columns, for kSpan samples of the source, into shared memory;
// then all the threads sum along the rows from there.

#include "compute/ops/filter/separable.cuh"
#include "compute/ops/sampling/resize/weights.cuh"
#include "compute/ops/sampling/unconverted.cuh"

namespace warplight::ops::sampling {
namespace {

using namespace cuda;

constexpr int kTileRows = 8;
constexpr int kTileThreads = kTileRows * kWarpSize;
constexpr int kBlocksPerMultiprocessor = 4;
constexpr int kPackSamples = 4;
constexpr int kPacksPerLane = 4;
constexpr int kSpan = kWarpSize * kPacksPerLane * kPackSamples;
template <class T>
constexpr int kLoadSamples = 16 / sizeof(T);

// Going across, neighbouring threads take the same column of this many rows. Extra packs shift
// each row to other banks, so they do not collide there, whatever the scale.
constexpr int kRowsTogether = 4;
using Tile = float[kTileRows][kSpan + kPackSamples * kTileRows / kRowsTogether];

// Going down, channels play no part, so a row is read as plain samples in aligned packs.
// `start` is the first of them. Those outside the row get any value, for mend_span to replace.
template <class T>
__device__ __forceinline__ void sum_span_down(const Resize& resize, const WeightTable& down,
                                              int start, int y, float* span) {
  const ConstView& in = resize.in;
  constexpr int kLoad = kLoadSamples<T>;
  constexpr int kLoads = sizeof(T);
  constexpr int kGroups = sizeof(T) == 1 ? 2 : 1;  // Whose loads are under way together.
  const auto place_of = [](int load) {
    return (load * kWarpSize + static_cast<int>(threadIdx.x)) * kLoad;
  };
  const int last_load = (in.row_samples() - 1) & -kLoad;
  const int first = down.first[y];
  float sums[kLoads][kLoad] = {};
#pragma unroll 1
  for (int group = 0; group < down.taps; group += kGroups * kTapGroup) {
    Pack<separable::Packed<T>, kLoad / 4> loaded[kGroups * kTapGroup][kLoads];
    float weights[kGroups * kTapGroup];
    Window<kGroups * kTapGroup> window;
#pragma unroll
    for (int tap = 0; tap < kGroups * kTapGroup; tap += kTapGroup) {
      const auto own = group + tap < down.taps ? load_pack<kTapGroup>(down.of(y) + group + tap)
                                               : Pack<float, kTapGroup>{};
#pragma unroll
      for (int i = 0; i < kTapGroup; ++i)
        window.index[tap + i] = first + group + tap + i, window.weight[tap + i] = own[i];
    }
    fold_window(window, in.height, resize.border);
#pragma unroll
    for (int tap = 0; tap < kGroups * kTapGroup; ++tap) {
      weights[tap] = window.weight[tap] * kFirstGain<T>;
#pragma unroll
      for (int load = 0; load < kLoads; ++load) {
        loaded[tap][load] = load_pack<kLoad / 4>(reinterpret_cast<const separable::Packed<T>*>(
            in.row<T>(window.index[tap]) + clamp_to(start + place_of(load), 0, last_load)));
      }
    }
#pragma unroll
    for (int tap = 0; tap < kGroups * kTapGroup; ++tap) {
      if (kGroups > 1 && tap == kTapGroup && group + tap >= down.taps) break;
      if (!std::is_integral_v<T> && weights[tap] == 0) continue;
#pragma unroll
      for (int i = 0; i < kLoads * kLoad; ++i)
        sums[i / kLoad][i % kLoad] += weights[tap] * loaded[tap][i / kLoad][i % kLoad / 4][i % 4];
    }
  }
#pragma unroll
  for (int i = 0; i < kLoads * kLoad; i += kPackSamples) {
    const float* sum = &sums[i / kLoad][i % kLoad];
    store_pack<kPackSamples>(span + place_of(i / kLoad) + i % kLoad,
                             {sum[0], sum[1], sum[2], sum[3]});
  }
}

// Fills in the samples of a span, up to `end`, that lie before the row or after it.
template <class T, int Channels>
__device__ __forceinline__ void mend_span(const Resize& resize, const WeightTable& down, int start,
                                          int end, int y, float* span) {
  const ConstView& in = resize.in;
  const int before = greater(-start, 0);
  const int outside = before + greater(end - in.row_samples(), 0);
  __syncwarp();
#pragma unroll 1
  for (int i = static_cast<int>(threadIdx.x); i < outside; i += kWarpSize) {
    const int sample = i < before ? start + i : in.row_samples() + i - before;
    const int channel = (sample % Channels + Channels) % Channels;
    const int x = inside((sample - channel) / Channels, in.width, resize.border);
    const int twin = x * Channels + channel;
    // Unless the border wraps, the sample that it repeats has nearly always been summed already.
    span[sample - start] = x < 0 ? 0
                           : twin >= start && twin < start + kSpan
                               ? span[twin - start]
                               : sum_down<T>(in, down, resize.border, twin, y) * (1 / kLastGain<T>);
  }
}

// Threads in different rows cannot share a store, so each makes enough pixels to fill its own.
template <class T, int Channels>
constexpr int kRunPixels = Channels == 3 ? 4 : lesser<int>(16 / (Channels * sizeof(T)), 4);

// When an image shrinks by a power of two, neighbouring results would queue for a few banks. So
// each of four rows takes the taps of a group in another order, which `turn` chooses.
template <class T, int Channels, int Pixels>
__device__ __forceinline__ void sum_run_across(const View& out, const WeightTable& across,
                                               const float* span, int start, int x, int y,
                                               int turn) {
  const float* samples[Pixels];
  const float* weights[Pixels];
#pragma unroll
  for (int i = 0; i < Pixels; ++i) {
    const int column = lesser(x + i, out.width - 1);
    samples[i] = span + (across.first[column] * Channels - start);
    weights[i] = across.of(column);
  }
  Pixel<Channels> sums[Pixels] = {};
#pragma unroll 1
  for (int group = 0; group < across.taps; group += kTapGroup) {
#pragma unroll
    for (int i = 0; i < Pixels; ++i) {
      Pack<float, kTapGroup> weight = load_pack<kTapGroup>(weights[i] + group);
      if ((turn & 1) != 0) weight = {weight[1], weight[0], weight[3], weight[2]};
      if ((turn & 2) != 0) weight = {weight[2], weight[3], weight[0], weight[1]};
#pragma unroll
      for (int tap = 0; tap < kTapGroup; ++tap) {
        const Pixel<Channels> pixel =
            read_pixel<Channels>(samples[i] + (tap ^ turn) * Channels + group * Channels);
        if (std::is_integral_v<T> || weight[tap] != 0) sums[i].add(weight[tap], pixel);
      }
    }
  }

  constexpr int kPerStore = Channels == 3 ? Pixels : Pixels * Channels;
#pragma unroll
  for (int first = 0; first < Pixels * Channels; first += kPerStore) {
    Pack<T, kPerStore> stored;
#pragma unroll
    for (int i = 0; i < kPerStore; ++i) {
      stored[i] = stored_sample<T>(sums[(first + i) / Channels].at[(first + i) % Channels]);
    }
    const int sample = x * Channels + first;
    if (sample < out.row_samples()) store_pack(out.row<T>(y) + sample, stored);
  }
}

template <class T, int Channels>
__global__ void __launch_bounds__(kTileThreads, kBlocksPerMultiprocessor)
    resize_tiled(Resize resize, WeightTables tables, int tile_width) {
  __shared__ __align__(16) Tile tile;
  const auto& [across, down] = tables;
  const View& out = resize.out;
  const int left = block_column() * tile_width;
  const int right = lesser(left + tile_width, out.width);
  const int start = (across.first[left] * Channels) & -kLoadSamples<T>;
  const int end = (across.first[right - 1] + across.taps) * Channels;

  if (const int y = thread_y(); y < out.height) {
    sum_span_down<T>(resize, down, start, y, tile[threadIdx.y]);
    mend_span<T, Channels>(resize, down, start, end, y, tile[threadIdx.y]);
  }
  __syncthreads();

  constexpr int kPixels = kRunPixels<T, Channels>;
  constexpr int kRowGroups = kTileRows / kRowsTogether;
  const int row =
      static_cast<int>(threadIdx.y % kRowGroups * kRowsTogether + threadIdx.x % kRowsTogether);
  const int run =
      static_cast<int>((threadIdx.y / kRowGroups * kWarpSize + threadIdx.x) / kRowsTogether);
  const int y = block_row() * kTileRows + row;
  if (y >= out.height) return;
  const int turn = (resize.axes.down.first_result + y) % kTapGroup;
  // A narrow tile has too few runs to keep the threads busy.
  if (tile_width <= 2 * kWarpSize) {
#pragma unroll 1
    for (int x = left + run; x < right; x += kWarpSize)
      sum_run_across<T, Channels, 1>(out, across, tile[row], start, x, y, turn);
    return;
  }
#pragma unroll 1
  for (int x = left + run * kPixels; x < right; x += kWarpSize * kPixels) {
    sum_run_across<T, Channels, kPixels>(out, across, tile[row], start, x, y, turn);
  }
}

// How many columns of the result have all their taps within one span, wherever it starts, in
// whole runs.
int tile_width_for(const Axis& across, int channels) {
  constexpr int kWidest = 512;
  constexpr int kMultiple = 4;
  const int spare_pixels =
      (kSpan - kLoadSamples<std::uint8_t>) / channels - round_up(across.taps, kTapGroup) - 1;
  const int fitting = 1 + static_cast<int>(lesser(spare_pixels / across.step, kWidest - 1.0));
  return fitting / kMultiple * kMultiple;
}

}  // namespace

void launch_resize_tiled(Queue& queue, const Resize& resize) {
  // Where a span cannot hold the filters of a few columns, the image between two passes is so
  // small that it costs little.
  const int tile_width = tile_width_for(resize.axes.across, resize.in.channels);
  if (tile_width <= 0) return launch_resize_global(queue, resize);

  const WeightTables tables = launch_weights(queue, resize.axes);
  const Grid grid{
      blocks_of(divide_up(resize.out.width, tile_width), divide_up(resize.out.height, kTileRows)),
      dim3(kWarpSize, kTileRows)};
  with_pixel_type(resize.in.dtype, [&]<class T>(T) {
    with_channel_count(resize.in.channels, [&](auto channels) {
      launch(queue, {"resize_tiled"}, resize_tiled<T, decltype(channels)::value>, grid, resize,
             tables, tile_width);
    });
  });
}

}  // namespace warplight::ops::sampling
