#pragma once

#include "compute/cuda/kernel/launch.cuh"

namespace warplight::ops {

/// One of the ByteTables in shared memory, for pixels of so many channels.
template <int Channels>
struct ByteCurve {
  static constexpr int kLevels = 256;

  std::uint8_t results[Channels][kLevels];

  /// The whole block calls it, and then needs a barrier.
  __device__ __forceinline__ void load(const ConstView& table) {
    if (table.data == nullptr) return;
#pragma unroll 1
    for (int i = threadIdx.x; i < Channels * kLevels; i += blockDim.x) {
      results[i / kLevels][i % kLevels] =
          table.row<std::uint8_t>(0)[i % kLevels * table.channels + i / kLevels % table.channels];
    }
  }

  /// `place` counts the samples before it in its row.
  __device__ __forceinline__ std::uint8_t of(std::uint8_t sample, unsigned place) const {
    return results[place % Channels][sample];
  }

  /// Sixteen samples from `place`, which is a multiple of four unless there are three channels.
  __device__ __forceinline__ uint4 of(uint4 chunk, unsigned place) const {
    const std::uint8_t* curves[Channels];
#pragma unroll
    for (int c = 0; c < Channels; ++c) curves[c] = results[Channels == 3 ? (place + c) % 3 : c];
    const auto of_word = [&](unsigned word, int first) {
      unsigned bytes[4];
#pragma unroll
      for (int i = 0; i < 4; ++i)
        bytes[i] = curves[(first + i) % Channels][__byte_perm(word, 0, 0x4440 + i)];
      return bytes[0] + (bytes[1] << 8) + (bytes[2] << 16) + (bytes[3] << 24);
    };
    return {of_word(chunk.x, 0), of_word(chunk.y, 4), of_word(chunk.z, 8), of_word(chunk.w, 12)};
  }
};

/// For a kernel that takes no tables.
template <>
struct ByteCurve<0> {};

}  // namespace warplight::ops
