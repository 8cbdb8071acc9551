#include "compute/ops/sampling/resize/kernels.hpp"
#include "compute/ops/sampling/warp/tiles.cuh"

namespace warplight::ops::sampling {
namespace {

using namespace cuda;

// Every row of the result has the same weights across, and every column the same weights down,
// so they are worked out once.
struct WeightTable {
  int* first;
  float* weights;  // Tap by tap, so that neighbouring threads read neighbouring words.
  int size;
  int taps;

  __device__ __forceinline__ float weight(int index, int tap) const {
    return __ldg(weights + std::ptrdiff_t{tap} * size + index);
  }
};

struct WeightTables {
  WeightTable across;
  WeightTable down;
};

__global__ void resize_weights(Axes axes, WeightTables tables) {
  const Axis axis = block_row() == 0 ? axes.across : axes.down;
  const WeightTable table = block_row() == 0 ? tables.across : tables.down;
  const int index = thread_x();
  if (index < axis.size) table.first[index] = axis.weigh(index, table.weights + index, axis.size);
}

WeightTables launch_weights(Queue& queue, const Axes& axes) {
  Label label{"resize_weights"};
  const auto table_for = [&](const Axis& axis) {
    const std::size_t count = static_cast<std::size_t>(axis.size) * axis.taps;
    label.cost.bytes += static_cast<double>(count + axis.size) * sizeof(float);
    return WeightTable{queue.scratch<int>(axis.size), queue.scratch<float>(count), axis.size,
                       axis.taps};
  };
  const WeightTables tables{table_for(axes.across), table_for(axes.down)};
  launch(queue, label, resize_weights,
         grid_over(greater(axes.across.size, axes.down.size), 2, 128, 1), axes, tables);
  return tables;
}

// One sample of the pass down the columns. Here and below, a tap with no weight is left out, so
// that a NaN under it does not spread.
template <class T>
__device__ __forceinline__ float sum_down(const ConstView& in, const WeightTable& down,
                                          Border border, int sample, int y) {
  const int first = down.first[y];
  float sum = 0;
#pragma unroll 1
  for (int tap = 0; tap < down.taps; ++tap) {
    const int row = inside(first + tap, in.height, border);
    const float weight = down.weight(y, tap);
    if (row >= 0 && weight != 0) sum += weight * in.row<T>(row)[sample];
  }
  return sum;
}

template <class T>
__global__ void resize_down_global(ConstView in, View between, WeightTable down, Border border) {
  const int sample = thread_x();
  const int y = thread_y();
  if (sample >= between.row_samples() || y >= between.height) return;
  between.row<float>(y)[sample] = sum_down<T>(in, down, border, sample, y);
}

template <int Channels>
__global__ void resize_down_texture(TextureSource<Channels> source, View between,
                                    WeightTable down) {
  const int x = thread_x();
  const int y = thread_y();
  if (x >= between.width || y >= between.height) return;

  const int first = down.first[y];
  Pixel<Channels> sum = {};
  for (int tap = 0; tap < down.taps; ++tap) {
    const float weight = down.weight(y, tap);
    if (weight != 0) sum.add(weight, source.read(x, first + tap));
  }
  write_pixel<float>(between, x, y, sum);
}

__global__ void resize_across(ConstView between, View out, WeightTable across, Border border) {
  const int sample = thread_x();
  const int y = thread_y();
  if (sample >= out.row_samples() || y >= out.height) return;

  const int x = sample / out.channels;
  const int channel = sample % out.channels;
  const int first = across.first[x];
  float sum = 0;
#pragma unroll 1
  for (int tap = 0; tap < across.taps; ++tap) {
    const float weight = across.weight(x, tap);
    if (weight != 0) sum += weight * sample_at<float>(between, first + tap, y, channel, border);
  }
  out.set(x, y, channel, sum);
}

/// `pass_down(between, table, cost)` launches the first pass.
template <class PassDown>
void launch_two_passes(Queue& queue, const Resize& resize, const PassDown& pass_down) {
  const View out = resize.out;
  const View between = queue.scratch_image(DType::f32, resize.in.width, out.height, out.channels);
  const WeightTables tables = launch_weights(queue, resize.axes);
  pass_down(between, tables.down, Cost{.bytes = resize.in.bytes() + between.bytes()});
  launch(queue, {"resize_across", {.bytes = between.bytes() + out.bytes()}}, resize_across,
         grid_over(out.row_samples(), out.height), between, out, tables.across, resize.border);
}

// The tuned kernel. A block makes a tile of kTileRows rows. Each warp sums one of them down the
// columns, for kSpan samples of the source, into shared memory; then all sum across from there.
constexpr int kTileRows = 8;
constexpr int kPackSamples = 4;
constexpr int kPacksPerLane = 4;
constexpr int kSpan = kWarpSize * kPacksPerLane * kPackSamples;
constexpr int kRowsPerThread = 4;  // In the pass across, where they share each weight.

// Going down, channels play no part, so a row is read as plain samples in aligned packs.
// `start` is the first of them, and may lie outside the row.
template <class T>
__device__ __forceinline__ void sum_span_down(const Resize& resize, const WeightTable& down,
                                              int start, int y, float* span) {
  const ConstView& in = resize.in;
  const int lane = static_cast<int>(threadIdx.x);
  const int last_pack = (in.row_samples() - 1) & -kPackSamples;
  int offsets[kPacksPerLane];
#pragma unroll
  for (int p = 0; p < kPacksPerLane; ++p) {
    offsets[p] = clamp_to(start + (p * kWarpSize + lane) * kPackSamples, 0, last_pack);
  }

  const int first = __ldg(down.first + y);
  Pixel<kPackSamples> sums[kPacksPerLane] = {};
  const auto add_row = [&](int row, float weight) {
    const T* samples = in.row<T>(row);
#pragma unroll
    for (int p = 0; p < kPacksPerLane; ++p) {
      Pixel<kPackSamples> pack = {};
      if (std::is_integral_v<T> || weight != 0)
        pack = read_pixel<kPackSamples>(samples + offsets[p]);
      sums[p].add(weight, pack);
    }
  };
  if (first >= 0 && first + down.taps <= in.height) {
#pragma unroll(sizeof(T) == 4 ? 2 : 4)
    for (int tap = 0; tap < down.taps; ++tap) add_row(first + tap, down.weight(y, tap));
  } else {
#pragma unroll 1
    for (int tap = 0; tap < down.taps; ++tap) {
      const int row = inside(first + tap, in.height, resize.border);
      if (row >= 0) add_row(row, down.weight(y, tap));
    }
  }
#pragma unroll
  for (int p = 0; p < kPacksPerLane; ++p) {
    const float* sum = sums[p].at;
    reinterpret_cast<float4*>(span)[p * kWarpSize + lane] = {sum[0], sum[1], sum[2], sum[3]};
  }
}

// Replaces those of the span's samples, up to `end`, that lie beyond the left or right edge.
template <class T, int Channels>
__device__ __forceinline__ void mend_span(const Resize& resize, const WeightTable& down, int start,
                                          int end, int y, float* span) {
  __syncwarp();
#pragma unroll 1
  for (int sample = start + static_cast<int>(threadIdx.x); sample < end; sample += kWarpSize) {
    if (sample >= 0 && sample < resize.in.row_samples()) continue;
    const int channel = (sample % Channels + Channels) % Channels;
    const int x = inside((sample - channel) / Channels, resize.in.width, resize.border);
    span[sample - start] =
        x < 0 ? 0 : sum_down<T>(resize.in, down, resize.border, x * Channels + channel, y);
  }
}

template <class T, int Channels>
__global__ void __launch_bounds__(kWarpSize* kTileRows)
    resize_tuned(Resize resize, WeightTables tables, int tile_width) {
  __shared__ __align__(16) float tile[kTileRows][kSpan];
  const WeightTable& across = tables.across;
  const int left = block_column() * tile_width;
  const int top = block_row() * kTileRows;
  const int columns = lesser(tile_width, resize.out.width - left);
  const int start = (__ldg(across.first + left) * Channels) & -kPackSamples;
  const int end = (__ldg(across.first + left + columns - 1) + across.taps) * Channels;

  if (const int y = thread_y(); y < resize.out.height) {
    sum_span_down<T>(resize, tables.down, start, y, tile[threadIdx.y]);
    if (start < 0 || end > resize.in.row_samples()) {
      mend_span<T, Channels>(resize, tables.down, start, end, y, tile[threadIdx.y]);
    }
  }
  __syncthreads();

  constexpr int kGroups = kTileRows / kRowsPerThread;
  const int row = static_cast<int>(threadIdx.y % kGroups) * kRowsPerThread;
#pragma unroll 1
  for (int x = left + static_cast<int>(threadIdx.y / kGroups * kWarpSize + threadIdx.x);
       x < left + columns; x += kWarpSize * kTileRows / kGroups) {
    const float* samples = tile[row] + __ldg(across.first + x) * Channels - start;
    Pixel<Channels> sums[kRowsPerThread] = {};
#pragma unroll 2
    for (int tap = 0; tap < across.taps; ++tap) {
      const float weight = across.weight(x, tap);
      if (!std::is_integral_v<T> && weight == 0) continue;
#pragma unroll
      for (int r = 0; r < kRowsPerThread; ++r) {
        sums[r].add(weight, read_pixel<Channels>(samples + r * kSpan + tap * Channels));
      }
    }
#pragma unroll
    for (int r = 0; r < kRowsPerThread; ++r) {
      if (top + row + r < resize.out.height) write_pixel<T>(resize.out, x, top + row + r, sums[r]);
    }
  }
}

// How many columns of the result have all their taps within one span, wherever it starts.
int tile_width_for(const Axis& across, int channels) {
  constexpr int kWidest = 512;
  constexpr int kMultiple = 8;  // Keeps the stores of neighbouring tiles in separate sectors.
  const int spare_pixels = (kSpan - kPackSamples) / channels - across.taps - 1;
  const int fitting = 1 + static_cast<int>(lesser(spare_pixels / across.step, kWidest - 1.0));
  return fitting > 4 * kMultiple ? fitting / kMultiple * kMultiple : fitting;
}

}  // namespace

void launch_resize_global(Queue& queue, const Resize& resize) {
  launch_two_passes(queue, resize, [&](const View& between, const WeightTable& down, Cost cost) {
    with_pixel_type(resize.in.dtype, [&]<class T>(T) {
      launch(queue, {"resize_down_global", cost}, resize_down_global<T>,
             grid_over(between.row_samples(), between.height, 128, 2), resize.in, between, down,
             resize.border);
    });
  });
}

void launch_resize_texture(Queue& queue, const Resize& resize) {
  const Texture texture = texture_of(queue, resize.in, TextureFilter::point, resize.border);
  launch_two_passes(queue, resize, [&](const View& between, const WeightTable& down, Cost cost) {
    with_channel_count(between.channels, [&](auto channels) {
      constexpr int kChannels = decltype(channels)::value;
      launch(queue, {"resize_down_texture", cost}, resize_down_texture<kChannels>,
             grid_over(between.width, between.height), TextureSource<kChannels>{texture}, between,
             down);
    });
  });
}

void launch_resize_tuned(Queue& queue, const Resize& resize) {
  // Neighbouring spans overlap by a filter's width. Past half of a span that is a loss, and the
  // image between two passes is then so small that it costs little.
  if (resize.axes.across.taps > kSpan / 2 / resize.in.channels) {
    return launch_resize_global(queue, resize);
  }
  const WeightTables tables = launch_weights(queue, resize.axes);
  const int tile_width = tile_width_for(resize.axes.across, resize.in.channels);
  const Grid grid{
      blocks_of(divide_up(resize.out.width, tile_width), divide_up(resize.out.height, kTileRows)),
      dim3(kWarpSize, kTileRows)};
  with_pixel_type(resize.in.dtype, [&]<class T>(T) {
    with_channel_count(resize.in.channels, [&](auto channels) {
      launch(queue, {"resize_tuned"}, resize_tuned<T, decltype(channels)::value>, grid, resize,
             tables, tile_width);
    });
  });
}

}  // namespace warplight::ops::sampling
