#pragma once

#include <map>

#include "compute/ops/measure/regions/outline.hpp"

namespace warplight::ops {

/// The outlines of a plane whose tiles come in order. It keeps the rims of the last few rows, and
/// the corners of each object's hull.
class SeamedOutlines {
 public:
  /// A tile takes what lies beyond it for background, and so lists all of its first and last rows.
  struct Entry {
    RimPixel pixel;
    bool is_open_above;  ///< Nothing but a seam puts it on the rim.
    bool is_open_below;
  };

  /// The rims of a tile that ends before row `end`.
  void add(const std::vector<Entry>& entries, int end);
  /// Fills in the perimeters and the hulls. `regions.numbers` has each object's label.
  void finish(const RegionSums& regions);

 private:
  struct Outline {
    std::array<double, 3> steps{};
    std::vector<RimPixel> corners;
  };

  std::vector<RimPixel> closed_rims() const;
  void count_steps_before(int row);

  std::map<int, Outline> outlines_;
  std::vector<Entry> recent_;
  int counted_ = 0;  ///< The rows whose steps have been counted.
};

}  // namespace warplight::ops
