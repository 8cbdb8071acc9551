#include "compute/ops/sampling/resize/weights.cuh"
#include "compute/ops/sampling/warp/tiles.cuh"

namespace warplight::ops::sampling {
namespace {

using namespace cuda;

__global__ void resize_weights(Axes axes, WeightTables tables) {
  const Axis axis = block_row() == 0 ? axes.across : axes.down;
  const WeightTable table = block_row() == 0 ? tables.across : tables.down;
  const int index = thread_x();
  if (index >= axis.size) return;
  table.first[index] = axis.weigh(index, table.of(index));
  for (int tap = axis.taps; tap < table.taps; ++tap) table.of(index)[tap] = 0;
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
    const float weight = down.of(y)[tap];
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
    const float weight = across.of(x)[tap];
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

}  // namespace

WeightTables launch_weights(Queue& queue, const Axes& axes) {
  Label label{"resize_weights"};
  const auto table_for = [&](const Axis& axis) {
    const int taps = round_up(axis.taps, kTapGroup);
    const std::size_t count = static_cast<std::size_t>(axis.size) * taps;
    label.cost.bytes += static_cast<double>(count + axis.size) * sizeof(float);
    return WeightTable{queue.scratch<int>(axis.size), queue.scratch<float>(count), taps};
  };
  const WeightTables tables{table_for(axes.across), table_for(axes.down)};
  launch(queue, label, resize_weights,
         grid_over(greater(axes.across.size, axes.down.size), 2, kWarpSize, 1), axes, tables);
  return tables;
}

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

}  // namespace warplight::ops::sampling
