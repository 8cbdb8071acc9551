#pragma once

// How the objects of an image are added up, at once or in tiles.

#include "compute/ops/measure/objects/objects.hpp"
#include "compute/ops/measure/regions/description.hpp"
#include "compute/ops/measure/regions/outline.hpp"

namespace warplight::ops {

enum class Wanted : std::uint8_t { count, sums, details };

struct Census {
  RegionSums regions{};
  int objects = 0;
  DenseLabels labels;
  Storage sums;
  // Of RimBits, if the objects' outlines are wanted.
  Array<unsigned> rim_words;
  Array<std::int64_t> rim_counts;

  RimBits rim_bits() const { return {regions.labels, rim_words.data(), rim_counts.data()}; }
};

/// Labels the input if it is a mask. The sums are found if they are wanted, or needed for the
/// count: labels from elsewhere may skip numbers.
Census take_census(Call& call, Wanted wanted);

/// The same on the host, with a row of sums for each object and no labels.
Census take_census(TiledCall& whole, Wanted wanted);

/// `describe.regions` lies where the dispatcher works.
void write_rows(const Dispatcher& dispatcher, const RegionRow& describe, const View& table);

/// Adds the area of each object's convex hull, from any of its pixels that include the corners.
void add_hulls(const Dispatcher& dispatcher, const RegionSums& regions, const Rims& rims);

}  // namespace warplight::ops
