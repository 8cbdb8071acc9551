#pragma once

#include "compute/core/operation/tiled_call.hpp"
#include "compute/ops/measure/label/kernels.hpp"
#include "compute/ops/measure/label/parts.hpp"

namespace warplight::ops {

/// The labels of a mask that is too large, as a table from each tile's own labels to those of the
/// whole. Labelling a tile again gives the same own labels, so no labels need be kept.
class TiledLabels {
 public:
  /// Makes one pass. `how` has neither pixels nor labels.
  TiledLabels(TiledCall& whole, const Labelling& how);

  int objects() const { return objects_; }
  /// Each overlaps those before it by a plane and a row.
  const std::vector<Tile>& tiles() const { return tiles_; }

  /// A tile's own labels, which are 0 where it overlaps earlier ones.
  Storage own_labels(Call& call, int index) const;
  /// For each of them, from 1, the number in the whole.
  std::span<const int> numbers_in(int index) const;

  Storage labels_of(const Tile& wanted, const TiledCall::RunOnTile& run) const;

 private:
  struct Labelled {
    Storage storage;
    LabelledTile tile;
    int parts;
  };

  Labelled label(Call& call, int index) const;
  Storage renumbered(Call& call, int index, bool as_in_whole) const;

  Labelling how_;
  std::vector<Tile> own_tiles_;
  std::vector<Tile> tiles_;
  std::vector<std::size_t> starts_ = {0};  // Of each tile's numbers.
  std::vector<int> numbers_;
  int objects_ = 0;
};

Value label_in_tiles(TiledCall& whole);

}  // namespace warplight::ops
