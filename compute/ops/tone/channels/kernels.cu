#include "compute/ops/tone/channels/kernels.hpp"
#include "compute/ops/tone/pointwise/pixels.cuh"

namespace warplight::ops::tone {
namespace {

__global__ void mix_channels(Mix mix) {
  const int x = first_column();
  const int y = cuda::thread_y();
  if (x >= mix.out.width || y >= mix.out.height) return;

  Pixels pixels = load_pixels(mix.in.image, x, y);
#pragma unroll
  for (auto& pixel : pixels.at) {
    float sum = 0;
#pragma unroll
    for (int c = 0; c < 4; ++c) {
      if (mix.weights[c] != 0) sum = fmaf(mix.weights[c], pixel[c], sum);
    }
    pixel[0] = mix.over_black ? sum * (pixel[3] * mix.in.unit()) : sum;
  }
  store_pixels(mix.out, x, y, pixels);
}

}  // namespace

void launch_mix(cuda::Queue& queue, const Mix& mix) {
  cuda::launch(queue, {"mix_channels", {.bytes = mix.in.image.bytes() + mix.out.bytes()}},
               mix_channels, pixel_grid(mix.out), mix);
}

}  // namespace warplight::ops::tone
