#pragma once

#include "compute/core/parallel/portable.hpp"

namespace warplight::ops {

/// Which block of threads makes which tile of a product.
///
/// The GPU runs blocks in waves, and a last wave of a few tiles takes as long as a full one. So
/// the sums of those tiles are cut into slices, one for each block that would otherwise be idle.
/// This also spreads a product with few elements and long sums over the whole GPU.
struct TilePlan {
  int down = 0;
  int across = 0;
  int slabs = 0;        ///< How many steps a whole sum takes.
  int whole_tiles = 0;  ///< The first blocks make one of these each. The rest make slices.
  int slices = 1;
  int slabs_per_slice = 0;

  struct Position {
    int row;
    int column;
  };

  WARPLIGHT_PORTABLE int sliced_tiles() const { return down * across - whole_tiles; }
  WARPLIGHT_PORTABLE int blocks() const { return whole_tiles + sliced_tiles() * slices; }

  /// Tiles are numbered down short columns, so that those which run together form a square, and
  /// share most of what they read through the L2 cache.
  template <int ColumnHeight = 16>
  WARPLIGHT_PORTABLE Position position_of(int tile) const {
    const int top = tile / (ColumnHeight * across) * ColumnHeight;
    const int height = lesser(down - top, ColumnHeight);
    const int within = tile - top * across;
    return {top + within % height, within / height};
  }
};

inline TilePlan sliced_plan(int down, int across, int slabs, int sliced_tiles, int slices) {
  const int slabs_per_slice = divide_up(slabs, slices);
  return {down,
          across,
          slabs,
          down * across - sliced_tiles,
          divide_up(slabs, slabs_per_slice),
          slabs_per_slice};
}

/// A slice is at least `fewest_slabs` long, since each costs the writing and reading of a tile.
inline TilePlan plan_tiles(int down, int across, int slabs, int fewest_slabs, int blocks_per_wave) {
  const int tiles = down * across;
  const int last_wave = tiles % blocks_per_wave;
  const int wanted = last_wave == 0 ? 1 : lesser(blocks_per_wave / last_wave, slabs / fewest_slabs);
  if (wanted <= 1) return {down, across, slabs, tiles, 1, slabs};
  return sliced_plan(down, across, slabs, last_wave, wanted);
}

/// For tiles that take long. Even a last wave that is nearly full leaves some multiprocessors a
/// tile short, and slices even that out.
inline TilePlan evened_out(const TilePlan& plan, int multiprocessors) {
  constexpr double kCostOfSlice = 0.02;  // In tiles.
  const int rest = plan.whole_tiles % multiprocessors;
  if (plan.sliced_tiles() > 0 || rest == 0) return plan;
  const auto time_with = [&](int slices) {
    return 1.0 * divide_up(rest * slices, multiprocessors) / slices + kCostOfSlice * slices;
  };
  int best = 1;
  for (int slices = 2; slices <= 6; ++slices)
    best = time_with(slices) < time_with(best) ? slices : best;
  return best == 1 ? plan : sliced_plan(plan.down, plan.across, plan.slabs, rest, best);
}

}  // namespace warplight::ops
