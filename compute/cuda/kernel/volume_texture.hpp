#pragma once

#include <memory>

#include "compute/cuda/stream/queue.hpp"

namespace warplight::cuda {

/// A texture object over a volume. Multiply a position in voxels by the scales to address it.
struct VolumeTexture {
  unsigned long long handle = 0;  ///< A cudaTextureObject_t.
  float scales[3] = {1, 1, 1};
  float value_scale = 1;  ///< Turns what is read, which is 0..1 for integers, into stored values.

#ifdef __CUDACC__
  /// The centre of the first voxel is at (0.5, 0.5, 0.5).
  __device__ __forceinline__ float fetch(float x, float y, float z) const {
    return tex3D<float>(handle, x * scales[0], y * scales[1], z * scales[2]) * value_scale;
  }
#endif
};

inline constexpr int kLongestVolumeTextureSide = 16'384;

/// Copies a volume of one channel into a CUDA array, as a timed row. Unlike an image, a volume
/// cannot be read in place: the array's layout keeps neighbours along all three axes close
/// together. It lasts while anyone holds it, and at least until the GPU has finished the work so
/// far.
std::shared_ptr<const VolumeTexture> volume_texture_of(Queue& queue, const ConstVolume& volume,
                                                       TextureFilter filter, Border border);

}  // namespace warplight::cuda
