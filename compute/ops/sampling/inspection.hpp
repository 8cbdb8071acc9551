#pragma once

#include <array>

#include "compute/core/operation/operation.hpp"

namespace warplight::ops {

/// One texel of the source, and its part in a pixel of the result.
struct Tap {
  int x, y;                ///< As asked for, perhaps outside.
  int source_x, source_y;  ///< After the border; -1 for a zero.
  double weight;
  std::array<double, 4> value;  ///< As stored in the input.
};

/// How one pixel of a sampling step's result comes about. Values are in the input's stored units,
/// unrounded; with real transparency the colours in the two results are weighted by alpha.
struct Inspection {
  double x, y;  ///< The source position in pixels.
  std::string filter;
  /// Row by row. For a mipmap these are the texels of the source behind the levels that are read.
  std::vector<Tap> taps;
  std::array<double, 4> exact;
  /// What the texture unit gives there, where there is a GPU and it blends by itself: for a
  /// bilinear filter that is not widened.
  std::optional<std::array<double, 4>> hardware;
};

bool is_inspectable(const Operation& operation);

/// Explains pixel (x, y) of the result. Only the texels that it needs are read from `input`, which
/// may be on the GPU alone. `device` may be null if it is on the host; its timings are dropped.
/// Throws Error for a pixel outside the result, or one that blends over a million texels.
Inspection inspect(const Operation& operation, const Request& request, const Value& input, int x,
                   int y, Device* device);

}  // namespace warplight::ops
