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
  WARPLIGHT_PORTABLE Position position_of(int tile) const {
    constexpr int kColumnHeight = 16;
    const int top = tile / (kColumnHeight * across) * kColumnHeight;
    const int height = lesser(down - top, kColumnHeight);
    const int within = tile - top * across;
    return {top + within % height, within / height};
  }
};

/// A slice is at least `fewest_slabs` long, since each costs the writing and reading of a tile.
inline TilePlan plan_tiles(int down, int across, int slabs, int fewest_slabs, int blocks_per_wave) {
  const int tiles = down * across;
  const int last_wave = tiles % blocks_per_wave;
  const int wanted = last_wave == 0 ? 1 : lesser(blocks_per_wave / last_wave, slabs / fewest_slabs);
  if (wanted <= 1) return {down, across, slabs, tiles, 1, slabs};
  const int slabs_per_slice = divide_up(slabs, wanted);
  return {down,           across, slabs, tiles - last_wave, divide_up(slabs, slabs_per_slice),
          slabs_per_slice};
}

}  // namespace warplight::ops
