#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/tone/channels/kernels.hpp"
#include "compute/ops/tone/pointwise/pixels.hpp"

namespace warplight::ops::tone {
namespace {

WARPLIGHT_PORTABLE void mix_pixels(const Mix& mix, const std::optional<Cut>& cut, int x, int y) {
  Pixels pixels;
  load_pixels(mix.in.image, x, y, pixels);
  WARPLIGHT_UNROLL
  for (int p = 0; p < Pixels::kMost; ++p) {
    float sum = 0;
    WARPLIGHT_UNROLL
    for (int c = 0; c < 4; ++c) {
      if (mix.weights[c] != 0) sum = fmaf(mix.weights[c], pixels.at[c][p], sum);
    }
    pixels.at[0][p] = mix.over_black ? sum * (pixels.at[3][p] * mix.in.unit()) : sum;
    if (!cut) continue;
    const float stored = is_integer(mix.in.image.dtype) ? rintf(pixels.at[0][p]) : pixels.at[0][p];
    pixels.at[0][p] = is_selected(stored, cut->level, cut->inverts) ? UINT8_MAX : 0;
  }
  store_pixels(mix.out, x, y, pixels);
}

__global__ void mix_channels(Mix mix, std::optional<Cut> cut) {
  const int x = Pixels::first_column(cuda::thread_x());
  if (x < mix.out.width && cuda::thread_y() < mix.out.height)
    mix_pixels(mix, cut, x, cuda::thread_y());
}

}  // namespace

void launch_mix(cuda::Queue& queue, const Mix& mix, const std::optional<Cut>& cut) {
  cuda::launch(
      queue, {"mix_channels", {.bytes = mix.in.image.bytes() + mix.out.bytes()}}, mix_channels,
      cuda::grid_over(kGpuSharing.items_in(mix.out.width), mix.out.height, 128, 2), mix, cut);
}

}  // namespace warplight::ops::tone
