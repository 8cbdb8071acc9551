#pragma once

// One mma instruction has a warp multiply 16 rows of A by 8 columns of B, over 32 bytes of terms.
// Lane 4g + t holds these parts:
//
//   A      Rows g and g + 8 for bytes 4t to 4t + 3 of the terms, then the same for 16 bytes later.
//   B      Column g, for those two groups of bytes.
//   Sums   Columns 2t and 2t + 1 of row g, then of row g + 8.

#include "compute/cuda/kernel/launch.cuh"

// Older toolkits lack some of the instructions for fp8.
#define WARPLIGHT_KNOWS_FP8 (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1204)

namespace warplight::cuda {

using Quad = Pack<unsigned, 4>;

/// Reads four blocks of 8 rows × 16 bytes from shared memory, and deals them out across the warp as
/// mma wants them. Each thread gives the address of one row.
__device__ __forceinline__ Quad load_blocks(const void* row) {
  Quad quad;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(quad[0]), "=r"(quad[1]), "=r"(quad[2]), "=r"(quad[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(row))));
  return quad;
}

/// A is signed. It needs compute capability 8.0.
template <bool IsBSigned>
__device__ __forceinline__ void multiply_bytes([[maybe_unused]] int (&sums)[4],
                                               [[maybe_unused]] const Quad& a,
                                               [[maybe_unused]] unsigned b0,
                                               [[maybe_unused]] unsigned b1) {
#if __CUDA_ARCH__ >= 800
#define WARPLIGHT_MMA(type)                                                           \
  asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8." type                       \
               ".s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
               : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])           \
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1))
  if constexpr (IsBSigned) WARPLIGHT_MMA("s8");
  if constexpr (!IsBSigned) WARPLIGHT_MMA("u8");
#undef WARPLIGHT_MMA
#endif
}

/// The same for unsigned B and only the first 16 bytes of terms, in half the time.
__device__ __forceinline__ void multiply_16_bytes([[maybe_unused]] int (&sums)[4],
                                                  [[maybe_unused]] const Quad& a,
                                                  [[maybe_unused]] unsigned b) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.s32.s8.u8.s32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, "
      "%2, %3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(b));
#endif
}

}  // namespace warplight::cuda
