#pragma once

// An object that lies in several tiles has a part in each, with a label of that tile's own.

#include "compute/core/value/tile.hpp"
#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

struct ObjectPart {
  std::uint64_t earliness;  ///< The complement of its first pixel's index in the whole.
  std::uint64_t area;
  unsigned touches_edge;
};

/// A tile's labels. Their first plane and their first row may be the last of earlier tiles.
struct LabelledTile {
  Volume labels;
  int first_row;  ///< In the whole.
  int first_plane;
  int shared_rows;
  int shared_planes;

  WARPLIGHT_PORTABLE bool is_own(int row) const {
    return row % labels.height >= shared_rows && row / labels.height >= shared_planes;
  }
};

/// The first pixel of each run speaks for all of it. The parts start as zeros.
struct DescribeParts {
  LabelledTile tile;
  int height;  ///< Of the whole, as is the depth.
  int depth;
  bool wants_areas;
  ObjectPart* parts;

  WARPLIGHT_PORTABLE void operator()(int x, int row) const {
    const int* labels = tile.labels.rows.row<int>(row);
    const int label = labels[x];
    if (label == 0 || (x > 0 && labels[x - 1] == label)) return;
    const int width = tile.labels.width();
    const int y = tile.first_row + row % tile.labels.height;
    const int z = tile.first_plane + row / tile.labels.height;
    ObjectPart& part = parts[label - 1];
    raise_atomically(&part.earliness, ~((std::uint64_t{1} * z * height + y) * width + x));
    if (!wants_areas || !tile.is_own(row)) return;
    int end = x + 1;
    while (end < width && labels[end] == label) ++end;
    add_atomically(&part.area, end - x);
    if (x == 0 || end == width || y == 0 || y == height - 1 ||
        (depth > 1 && (z == 0 || z == depth - 1)))
      store_atomically(&part.touches_edge, 1);
  }
};

/// The rows and planes that an object lies in. Each number can only grow, and all are 0 for none.
struct ObjectExtent {
  unsigned above;  ///< The complement of its first row, as `before` is of its first plane.
  unsigned last_row;
  unsigned before;
  unsigned last_plane;

  void include(const ObjectExtent& other) {
    *this = {greater(above, other.above), greater(last_row, other.last_row),
             greater(before, other.before), greater(last_plane, other.last_plane)};
  }
};

/// The extents start as zeros.
struct FindExtents {
  LabelledTile tile;
  ObjectExtent* extents;

  WARPLIGHT_PORTABLE void operator()(int x, int row) const {
    const int* labels = tile.labels.rows.row<int>(row);
    if (labels[x] == 0 || (x > 0 && labels[x - 1] == labels[x])) return;
    const auto y = static_cast<unsigned>(tile.first_row + row % tile.labels.height);
    const auto z = static_cast<unsigned>(tile.first_plane + row / tile.labels.height);
    ObjectExtent& extent = extents[labels[x] - 1];
    raise_atomically(&extent.above, ~y);
    raise_atomically(&extent.last_row, y);
    raise_atomically(&extent.before, ~z);
    raise_atomically(&extent.last_plane, z);
  }
};

/// Gives each part its object's number. With no numbers, it clears what earlier tiles have.
struct RenumberObjects {
  LabelledTile tile;
  const int* numbers;

  WARPLIGHT_PORTABLE void operator()(int x, int row) const {
    int& label = tile.labels.rows.row<int>(row)[x];
    if (label != 0) label = numbers != nullptr ? numbers[label - 1] : tile.is_own(row) ? label : 0;
  }
};

}  // namespace warplight::ops
