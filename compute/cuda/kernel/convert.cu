#include "compute/core/value/conversion.hpp"
#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/cuda/kernel/convert.hpp"

namespace warplight::cuda {
namespace {

// Four pixels are three whole packs of four samples, so every access is aligned.
template <class T>
__global__ void pad_to_four_channels(ConstView from, View to) {
  const int x = thread_x() * 4;
  const int y = thread_y();
  if (x >= from.width || y >= from.height) return;

  Pack<T, 4> packed[3] = {};
#pragma unroll
  for (int i = 0; i < 3; ++i) {
    const int sample = x * 3 + i * 4;
    if (sample < from.row_samples()) packed[i] = load_pack<4>(from.row<T>(y) + sample);
  }
  constexpr int kPerStore = 16 / sizeof(T);
#pragma unroll
  for (int first = 0; first < 16; first += kPerStore) {
    Pack<T, kPerStore> padded;
#pragma unroll
    for (int i = 0; i < kPerStore; ++i) {
      const int channel = (first + i) % 4;
      const int source = (first + i) / 4 * 3 + lesser(channel, 2);
      padded[i] = channel < 3 ? packed[source / 4][source % 4] : T{0};
    }
    if (x * 4 + first < to.row_samples()) store_pack(to.row<T>(y) + x * 4 + first, padded);
  }
}

}  // namespace

void pad_to_four(Queue& queue, const ConstView& image, const View& padded) {
  with_pixel_type(image.dtype, [&]<class T>(T) {
    launch(queue, {"pad RGB to RGBA", Cost{image.bytes() + padded.bytes()}},
           pad_to_four_channels<T>, grid_over(divide_up(image.width, 4), image.height), image,
           padded);
  });
}

Texture texture_of(Queue& queue, const ConstView& image, TextureFilter filter, Border border) {
  if (image.channels != 3) return queue.texture(image, filter, border);
  const View padded = queue.scratch_image(image.dtype, image.width, image.height, 4);
  const Texture texture = queue.texture(padded, filter, border);
  pad_to_four(queue, image, padded);
  return texture;
}

}  // namespace warplight::cuda

using namespace warplight;
WARPLIGHT_GRID(ConvertPixel<float>);
WARPLIGHT_GRID(ConvertPixel<double>);
WARPLIGHT_GRID(CopyPixel<std::uint8_t>);
WARPLIGHT_GRID(CopyPixel<std::uint16_t>);
WARPLIGHT_GRID(CopyPixel<float>);
