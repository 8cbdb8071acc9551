#pragma once

#include <array>

#include "compute/core/operation/call.hpp"

namespace warplight::ops::volume {

/// Where a step takes its voxels from, which needs none of their data.
struct Geometry {
  AffineMap to_source;
  Shape result;
};

Geometry turned(const Request& request);
Geometry transformed(const Request& request);
Geometry resized(const Request& request);

/// Along X, Y and Z.
inline std::array<int, 3> sides_of(const Shape& shape) {
  return {shape.cols, shape.rows, shape.planes};
}

}  // namespace warplight::ops::volume
