#pragma once

#include "compute/core/facts/placement.hpp"
#include "compute/core/value/border.hpp"
#include "compute/core/value/tile.hpp"

namespace warplight::ops::volume {

/// Part of a resampled volume, and all that it needs of the source.
struct Piece {
  Tile source;
  Tile result;
};

/// Along X, Y and Z.
inline std::array<int, 3> start_of(const Tile& tile) {
  return {0, tile.rows.first, tile.planes.first};
}

/// Cuts a tile of the result until the source of each piece fits in memory.
struct Cutter {
  AffineMap to_source;
  Shape source;
  int result_width = 0;
  double reach = 0;  ///< Of the filter, in the source's voxels.
  Border border = Border::zero;
  double most_rows = 0;

  std::vector<Piece> pieces_of(const Tile& tile) const;
};

}  // namespace warplight::ops::volume
