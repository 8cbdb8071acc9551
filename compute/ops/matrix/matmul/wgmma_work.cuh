#pragma once

// What the threads of the wgmma kernel share.
//
// A block multiplies 128 lines of one factor, which are its own, by up to 256 of the other, which
// it has in common with its partner. Usually its own are rows of A, and the common ones columns of
// B. But in tf32 the common lines must lie along memory, which only those of A do. So there the
// kernel is turned: it makes Cᵀ = Bᵀ·Aᵀ, and needs no transposed copy of B.

#include "compute/cuda/kernel/tensor_map.hpp"
#include "compute/ops/matrix/matmul/hopper.cuh"
#include "compute/ops/matrix/matmul/rounding.cuh"
#include "compute/ops/matrix/matmul/tile_plan.hpp"

namespace warplight::ops::hopper {

using namespace cuda;

inline constexpr int kPair = 2;
inline constexpr int kGroups = 2;
inline constexpr int kGroupThreads = 4 * kWarpSize;
inline constexpr int kGroupLines = 64;
inline constexpr int kWarpLines = 16;
inline constexpr int kOwnLines = kGroups * kGroupLines;
inline constexpr int kMostCommonLines = 256;
inline constexpr int kSlabs = 4;
inline constexpr int kBoxColumns = kBoxRowBytes / sizeof(float);

WARPLIGHT_PORTABLE constexpr bool is_turned(Precision format) { return format == Precision::tf32; }

/// Otherwise a slab is multiplied while the next one is started.
WARPLIGHT_PORTABLE constexpr bool awaits_each_slab(Precision format) {
  return format == Precision::fp8 || is_turned(format);
}

struct Slab {
  /// Turned, these are four square boxes, whose rows are terms.
  std::byte own[kOwnLines][kBoxRowBytes];
  std::byte common[kMostCommonLines][kBoxRowBytes];
};

struct Ring {
  Slab slabs[kSlabs];
  float outgoing[kOwnLines / kWarpLines][2][kWarpLines][kBoxColumns];
  Barrier filled[kSlabs];
  Barrier emptied[kSlabs];
};

struct Work {
  CUtensorMap own;
  CUtensorMap common;
  CUtensorMap c_boxes;  ///< Only if the rows of C start on 16 bytes.
  bool sends_boxes;
  RoundedFactors factors;  ///< For their scales.
  View c;
  int first_line;  ///< Of this launch's band.
  TilePlan plan;   ///< Of the tiles that a pair makes.
};

/// Where a column of a box lies in one of its rows.
__device__ __forceinline__ int swizzled(int row, int column) { return column ^ (row % 8 * 4); }

/// Turned, the first of this thread's two neighbouring columns among the block's own. Any order
/// will do, and in this one a warp's reads of four rows of a box meet in no bank.
__device__ __forceinline__ int turned_column() {
  const int warp = static_cast<int>(threadIdx.x) / kWarpSize;
  const int pair = static_cast<int>(threadIdx.x) % kWarpSize / 4;
  return warp / 2 * kBoxColumns + warp % 2 * 8 + pair / 2 % 2 * 16 + pair / 4 * 4 + pair % 2 * 2;
}

}  // namespace warplight::ops::hopper
