#pragma once

#include "compute/core/facts/alpha.hpp"
#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// Inverts one pixel whose last channel is alpha, or with `Group` = 1 a lone sample.
template <int Group, class T>
WARPLIGHT_PORTABLE void invert_samples(const T* from, T* to, Alpha alpha) {
  // A premultiplied colour is white when it equals its alpha.
  const T white = Group > 1 && alpha == Alpha::premultiplied
                      ? from[Group - 1]
                      : static_cast<T>(full_scale(kDTypeOf<T>));
  WARPLIGHT_UNROLL
  for (int c = 0; c < Group; ++c) {
    // Light that nothing covers is brighter than its alpha, and an integer has no negative.
    const T colour = Group > 1 && std::is_integral_v<T> ? lesser(from[c], white) : from[c];
    to[c] = Group > 1 && c == Group - 1 ? from[c] : static_cast<T>(white - colour);
  }
}

void launch_invert(cuda::Queue& queue, const ConstView& in, const View& out, Alpha alpha);

}  // namespace warplight::ops
