#pragma once

#include <cuda.h>

#include "compute/core/value/view.hpp"

namespace warplight::cuda {

/// Boxes lie in shared memory in rows of this size, whose 16-byte chunks are swizzled.
inline constexpr int kBoxRowBytes = 128;

enum class BoxElement : std::uint8_t { as_stored, tf32 };

inline bool suits_tensor_map(const ConstView& matrix) {
  return matrix.stride % 16 == 0 && reinterpret_cast<std::uintptr_t>(matrix.data) % 16 == 0;
}

/// Describes a matrix of numbers of up to 4 bytes to Hopper's copy engine.
CUtensorMap tensor_map(const ConstView& matrix, int box_rows, BoxElement element);

}  // namespace warplight::cuda
