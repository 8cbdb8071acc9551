#pragma once

#include "compute/cuda/kernel/texture.cuh"
#include "compute/ops/sampling/warp/kernels.hpp"

namespace warplight::ops::sampling {

// A row of the result can cross the source at any angle, and would touch a new cache line with
// each pixel. So a warp of threads takes a patch, which stays compact however it is turned. For
// the same reason blocks go down one strip of the result after another, not along whole rows.
inline constexpr int kPatchWidth = 16;
inline constexpr int kPatchRows = 16;
inline constexpr int kStripBlocks = 16;

/// How many pixels each thread of an affine kernel makes, a patch apart, so that their loads
/// overlap. Large pixels keep the memory busy without that, and leave room for more threads.
template <class T, int Channels>
inline constexpr int kRun = clamp_to<int>(16 / (Channels * sizeof(T)), 1, 4);

inline cuda::Grid patches_over(const View& out, int run = 1) {
  return {cuda::blocks_of(kStripBlocks * divide_up(out.height, kPatchRows),
                          divide_up(out.width, kStripBlocks * kPatchWidth * run)),
          dim3(kPatchWidth, kPatchRows)};
}

/// The column of this thread's first pixel.
__device__ __forceinline__ int patch_x(int run = 1) {
  const int block = cuda::block_row() * kStripBlocks + static_cast<int>(blockIdx.x % kStripBlocks);
  return block * kPatchWidth * run + static_cast<int>(threadIdx.x);
}

__device__ __forceinline__ int patch_y() {
  return static_cast<int>(blockIdx.x / kStripBlocks * kPatchRows + threadIdx.y);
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
