#include "compute/cuda/kernel/early_launch.cuh"
#include "compute/ops/filter/banded/planes.cuh"

namespace warplight::ops::banded {
namespace {

using namespace cuda;

constexpr int kRowsEach = 4;  // So that several loads are under way.

template <int Channels>
__global__ void split_channels(ConstView in, Planes<View> planes) {
  const int x = 4 * thread_x();
  const int top = kRowsEach * thread_y();
  if (x >= in.width) return;
  Words<Channels> pixels[kRowsEach];
#pragma unroll
  for (int i = 0; i < kRowsEach; ++i) {
    const unsigned* from = in.row<unsigned>(lesser(top + i, in.height - 1)) + x / 4 * Channels;
    if constexpr (Channels == 3) {
      for (int c = 0; c < Channels; ++c)
        pixels[i][c] = x * Channels + 4 * c < in.row_samples() ? from[c] : 0;
    } else {
      pixels[i] = load_pack<Channels>(from);
    }
  }
#pragma unroll
  for (int i = 0; i < kRowsEach; ++i) {
    const Words<Channels> words = by_channel(pixels[i]);
#pragma unroll
    for (int c = 0; c < Channels; ++c) {
      if (top + i < in.height) planes.at[c].row<unsigned>(top + i)[x / 4] = words[c];
    }
  }
}

template <int Channels>
__global__ void join_channels(Planes<View> planes, View out) {
  const int x = 4 * thread_x();
  const int top = kRowsEach * thread_y();
  if (x >= out.width) return;
  Words<Channels> words[kRowsEach];
#pragma unroll
  for (int i = 0; i < kRowsEach; ++i) {
#pragma unroll
    for (int c = 0; c < Channels; ++c)
      words[i][c] = planes.at[c].row<unsigned>(lesser(top + i, out.height - 1))[x / 4];
  }
#pragma unroll
  for (int i = 0; i < kRowsEach; ++i) {
    if (top + i < out.height)
      store_pixels(out.row(top + i) + x * Channels, out.width - x, words[i]);
  }
}

__global__ void fill_aprons(const __grid_constant__ Bordered job, int count) {
  let_next_kernel_start();
  const int place = thread_x();
  const int y = thread_y();
  if (place >= job.aprons.at[0].width || y >= job.aprons.at[0].height) return;
  const int x = place - job.margin + (place < job.margin ? 0 : job.whole_width());
  for (int plane = 0; plane < count; ++plane) {
    const ConstView& image = job.images.at[plane];
    for (int c = 0; c < image.channels; ++c) {
      job.aprons.at[plane].row<std::uint8_t>(y)[place * image.channels + c] =
          sample_at<std::uint8_t>(image, x, y, c, job.border);
    }
  }
}

}  // namespace

Bordered with_aprons(Queue& queue, const Planes<ConstView>& images, int count, int margin,
                     Border border) {
  Bordered bordered{images, {}, margin, border};
  const ConstView& first = images.at[0];
  const int width = 2 * (margin + Bordered::kGroup);
  for (int i = 0; i < count; ++i)
    bordered.aprons.at[i] = queue.scratch_image(DType::u8, width, first.height, first.channels);
  launch(queue, {"fill_aprons"}, fill_aprons, grid_over(width, first.height), bordered, count);
  return bordered;
}

void with_planes(Queue& queue, const ConstView& in, const View& out, int count,
                 const std::function<void(const PlaneJob&)>& filter) {
  if (in.channels == 1) return filter({{in}, {out}});
  Planes<View> apart{};
  PlaneJob job{};
  for (int c = 0; c < in.channels; ++c) {
    job.in.at[c] = apart.at[c] = queue.scratch_image(DType::u8, in.width, in.height, 1);
    job.out.at[c] =
        c < count ? queue.scratch_image(DType::u8, in.width, in.height, 1) : apart.at[c];
  }
  const Grid grid = grid_over(divide_up(in.width, 4), divide_up(in.height, kRowsEach), 128, 2);
  const Cost cost{.bytes = 2 * in.bytes()};
  with_channel_count(in.channels, [&](auto channels) {
    constexpr int kChannels = decltype(channels)::value;
    launch(queue, {"split_channels", cost}, split_channels<kChannels>, grid, in, apart);
    filter(job);
    launch(queue, {"join_channels", cost}, join_channels<kChannels>, grid, job.out, out);
  });
}

}  // namespace warplight::ops::banded
