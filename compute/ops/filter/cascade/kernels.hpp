#pragma once

#include "compute/ops/filter/gaussian/kernels.hpp"

namespace warplight::ops {

/// One small filter in a cascade.
struct CascadeStage {
  enum class Kind : std::uint8_t { blur, sharpen, least, greatest, median };
  static constexpr int kMostRadius = kMostRadiusWithTables;

  Kind kind = Kind::blur;
  int radius = 0;  ///< From 1 up, and only 1 for a median.
  Border border = Border::clamp;
  float weights[kMostRadius + 1] = {};  ///< By distance.
  // For sharpening, which takes only integers.
  float amount = 0;
  int colours = 0;
  ConstView after = {};  ///< As in ByteTables.

  static CascadeStage blurring(const GaussianWeights& bell, Border border) {
    CascadeStage stage{Kind::blur, bell.radius, border};
    for (int apart = 0; apart <= bell.radius; ++apart)
      stage.weights[apart] = bell.at[bell.radius + apart];
    return stage;
  }
};

/// Filters that follow one another in one kernel. No border wraps.
struct Cascade {
  static constexpr int kMostStages = 8;
  static constexpr int kTileSide = 64;  ///< With the margins.
  /// Of all stages together. The margins are then three fifths of a tile.
  static constexpr int kMostReach = 12;

  ConstView in;
  View out;
  ConstView before = {};  ///< As in ByteTables.
  int count = 0;
  CascadeStage stages[kMostStages] = {};
};

void launch_cascade(cuda::Queue& queue, const Cascade& cascade);

}  // namespace warplight::ops
