// The first three rungs of the Gaussian blur. tuned.cu has the fourth.

#include "compute/cuda/kernel/texture.cuh"
#include "compute/ops/filter/gaussian/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

// Naive: one thread for each sample, and (2r + 1)² reads for each thread.

template <class T>
__global__ void blur_naive(const __grid_constant__ Blur blur, int first_row, int end_row) {
  const int sample = thread_x();
  const int y = first_row + thread_y();
  if (sample >= blur.in.row_samples() || y >= end_row) return;
  const int x = sample / blur.in.channels;
  const int channel = sample % blur.in.channels;

  const int radius = blur.weights.radius;
  float sum = 0;
  for (int down = -radius; down <= radius; ++down) {
    float row_sum = 0;
    for (int across = -radius; across <= radius; ++across) {
      row_sum += blur.weights.at[across + radius] *
                 sample_at<T>(blur.in, x + across, y + down, channel, blur.border);
    }
    sum += blur.weights.at[down + radius] * row_sum;
  }
  blur.out.row<T>(y)[sample] = to_pixel<T>(sum);
}

// Texture: a Gaussian is a row blur followed by a column blur, so 2 (2r + 1) reads will do. One
// fetch brings all channels as floats, and the hardware deals with the border.

template <class Out, int Channels>
__global__ void blur_texture(Texture in, View out, const __grid_constant__ GaussianWeights weights,
                             int2 direction) {
  const int x = thread_x();
  const int y = thread_y();
  if (x >= out.width || y >= out.height) return;

  Pack<float, Channels> sum = {};
  for (int i = -weights.radius; i <= weights.radius; ++i) {
    const auto pixel = fetch<Channels>(in, x + i * direction.x + 0.5F, y + i * direction.y + 0.5F);
#pragma unroll
    for (int c = 0; c < Channels; ++c) sum[c] += weights.at[i + weights.radius] * pixel[c];
  }
  store_pixel<Out>(out, x, y, sum);
}

// Shared: neighbouring threads want nearly the same samples, so the block fetches them once.

constexpr int kRowTile = 256;

template <class T>
__global__ void blur_rows_shared(const __grid_constant__ Blur blur) {
  const int channels = blur.in.channels;
  const int radius = blur.weights.radius;
  const int first_x = block_column() * kRowTile;
  const int y = block_row();
  if (y >= blur.in.height) return;

  float* tile = dynamic_shared<float>();
  for (int i = threadIdx.x; i < kRowTile + 2 * radius; i += kRowTile) {
    for (int c = 0; c < channels; ++c) {
      tile[i * channels + c] = sample_at<T>(blur.in, first_x - radius + i, y, c, blur.border);
    }
  }
  __syncthreads();

  const int count = lesser(kRowTile, blur.in.width - first_x) * channels;
  for (int i = threadIdx.x; i < count; i += kRowTile) {
    float sum = 0;
    for (int tap = 0; tap <= 2 * radius; ++tap)
      sum += blur.weights.at[tap] * tile[i + tap * channels];
    blur.out.row<float>(y)[first_x * channels + i] = sum;
  }
}

constexpr int kColumnTile = 64;

// The tile is one warp wide, so each lane keeps to its own bank of shared memory.
template <class T>
__global__ void blur_columns_shared(const __grid_constant__ Blur blur) {
  const int radius = blur.weights.radius;
  const int sample = lesser(thread_x(), blur.in.row_samples() - 1);
  const int first_y = block_row() * kColumnTile;

  float* column = dynamic_shared<float>() + threadIdx.x;
  for (int i = threadIdx.y; i < kColumnTile + 2 * radius; i += blockDim.y) {
    const int y = inside(first_y - radius + i, blur.in.height, blur.border);
    column[i * kWarpSize] = y < 0 ? 0 : blur.in.row<float>(y)[sample];
  }
  __syncthreads();

  if (sample != thread_x()) return;
  for (int i = threadIdx.y; i < lesser(kColumnTile, blur.in.height - first_y); i += blockDim.y) {
    float sum = 0;
    for (int tap = 0; tap <= 2 * radius; ++tap)
      sum += blur.weights.at[tap] * column[(i + tap) * kWarpSize];
    blur.out.row<T>(first_y + i)[sample] = to_pixel<T>(sum);
  }
}

}  // namespace

void launch_blur_naive(Queue& queue, const Blur& blur) {
  const Label label{"blur_naive"};
  const double row_operations =
      8.0 * blur.weights.taps() * blur.weights.taps() * blur.in.row_samples();
  with_pixel_type(blur.in.dtype, [&]<class T>(T) {
    in_bands(queue, label, blur.in.height, row_operations, [&](int first, int count) {
      launch(queue, label, blur_naive<T>, grid_over(blur.in.row_samples(), count), blur, first,
             first + count);
    });
  });
}

void launch_blur_texture(Queue& queue, const Blur& blur) {
  const ConstView& in = blur.in;
  const int taps = blur.weights.taps();
  const Grid grid = grid_over(in.width, in.height, 16, 16);
  with_channel_count(in.channels, [&](auto channels) {
    constexpr int kPadded = channels == 3 ? 4 : channels;
    const View across = queue.scratch_image(DType::f32, in.width, in.height, kPadded);
    const Texture middle = texture_of(queue, across, TextureFilter::point, blur.border);
    const Texture source = texture_of(queue, in, TextureFilter::point, blur.border);
    launch(queue, {"blur_texture, rows", pass_cost(in, across, taps)}, blur_texture<float, kPadded>,
           grid, source, across, blur.weights, int2{1, 0});
    with_pixel_type(in.dtype, [&]<class T>(T) {
      launch(queue, {"blur_texture, columns", pass_cost(across, blur.out, taps)},
             blur_texture<T, decltype(channels)::value>, grid, middle, blur.out, blur.weights,
             int2{0, 1});
    });
  });
}

void launch_blur_shared(Queue& queue, const Blur& blur) {
  const ConstView& in = blur.in;
  const int taps = blur.weights.taps();
  const View across = queue.scratch_image(DType::f32, in.width, in.height, in.channels);
  const Grid rows{blocks_of(divide_up(in.width, kRowTile), in.height), kRowTile,
                  (kRowTile + taps) * in.channels * size_of(DType::f32)};
  const Grid columns{
      blocks_of(divide_up(in.row_samples(), kWarpSize), divide_up(in.height, kColumnTile)),
      dim3(kWarpSize, 8), (kColumnTile + taps) * kWarpSize * size_of(DType::f32)};
  with_pixel_type(in.dtype, [&]<class T>(T) {
    launch(queue, {"blur_rows_shared", pass_cost(in, across, taps)}, blur_rows_shared<T>, rows,
           Blur{in, across, blur.border, blur.weights});
    launch(queue, {"blur_columns_shared", pass_cost(across, blur.out, taps)},
           blur_columns_shared<T>, columns, Blur{across, blur.out, blur.border, blur.weights});
  });
}

}  // namespace warplight::ops
