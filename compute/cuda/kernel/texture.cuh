#pragma once

#include "compute/cuda/kernel/convert.hpp"
#include "compute/cuda/kernel/launch.cuh"

namespace warplight::cuda {

/// Reads a texture at a position in pixels, where the centre of the first is (0.5, 0.5), and
/// gives stored values. The hardware applies the filter and the border.
template <int Channels>
__device__ __forceinline__ Pack<float, Channels> fetch(const Texture& texture, float x, float y) {
  x *= texture.scale_x;
  y *= texture.scale_y;
  float texel[4];
  if constexpr (Channels == 1) {
    texel[0] = tex2D<float>(texture.handle, x, y);
  } else if constexpr (Channels == 2) {
    const auto pair = tex2D<float2>(texture.handle, x, y);
    texel[0] = pair.x, texel[1] = pair.y;
  } else {
    const auto quad = tex2D<float4>(texture.handle, x, y);
    texel[0] = quad.x, texel[1] = quad.y, texel[2] = quad.z, texel[3] = quad.w;
  }
  Pack<float, Channels> pixel;
#pragma unroll
  for (int c = 0; c < Channels; ++c) pixel[c] = texel[c] * texture.value_scale;
  return pixel;
}

/// Rounds a computed pixel to type T and writes it, in one instruction unless it has 3 channels.
template <class T, int Channels>
__device__ __forceinline__ void store_pixel(const View& image, int x, int y,
                                            const Pack<float, Channels>& pixel) {
  Pack<T, Channels> stored;
#pragma unroll
  for (int c = 0; c < Channels; ++c) stored[c] = to_pixel<T>(pixel[c]);
  store_pack(image.row<T>(y) + x * Channels, stored);
}

}  // namespace warplight::cuda
