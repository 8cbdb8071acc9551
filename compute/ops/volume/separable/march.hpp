#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops::volume {

/// A box that is small enough for one kernel to fold along all three axes.
struct March {
  static constexpr int kMostRadius = 9;
  static constexpr int kMostRadiusOfFloats = 6;  ///< By the shared memory of the smallest cards.
  enum class Kind : std::uint8_t { weighted, least, greatest };

  ConstVolume in;
  Volume out;     ///< Of the same type, or for a weighted mean also f32.
  Border border;  ///< Any but wrap.
  Kind kind;
  int radii[3];
  float weights[3][kMostRadius + 1];  ///< For each axis, by distance.
};

void launch_march(cuda::Queue& queue, March march);

}  // namespace warplight::ops::volume
