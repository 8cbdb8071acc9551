#pragma once

#include "compute/cuda/texture.cuh"
#include "compute/ops/sampling/warp/kernels.hpp"

namespace warplight::ops::sampling {

/// A row of the result can cross the source at any angle, and would touch a new cache line with
/// each pixel. So a warp of threads takes a patch, which stays compact however it is turned.
inline cuda::Grid patches_over(const View& out, int pixels_per_thread = 1) {
  constexpr int kPatchWidth = 8;
  constexpr int kBlockHeight = 32;
  return {cuda::blocks_of(divide_up(out.width, kPatchWidth * pixels_per_thread),
                          divide_up(out.height, kBlockHeight)),
          dim3(kPatchWidth, kBlockHeight)};
}

/// How many pixels each thread of an affine kernel makes, so that their loads overlap.
inline constexpr int kRun = 4;

/// The column of this thread's pixel `i`. They lie a patch apart.
__device__ __forceinline__ int run_column(int i) {
  return static_cast<int>((blockIdx.x * kRun + i) * blockDim.x + threadIdx.x);
}

/// An image behind a texture, which applies the border itself.
template <int Channels>
struct TextureSource {
  using Result = Pixel<Channels>;
  static constexpr bool kIsFinite = false;

  cuda::Texture texture;

  template <int Taps>
  __device__ __forceinline__ void fold(Window<Taps>&, Window<Taps>&) const {}

  __device__ __forceinline__ Result fetch(float x, float y) const {
    const cuda::Pack<float, Channels> texel = cuda::fetch<Channels>(texture, x, y);
    Result pixel;
#pragma unroll
    for (int c = 0; c < Channels; ++c) pixel.at[c] = texel[c];
    return pixel;
  }

  __device__ __forceinline__ Result read(int x, int y) const {
    return fetch(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
  }
};

}  // namespace warplight::ops::sampling
