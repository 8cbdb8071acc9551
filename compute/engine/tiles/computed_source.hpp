#pragma once

#include "compute/engine/tiles/lanes.hpp"

namespace warplight::engine {

/// The data of a deferred result. A tile is worked out when it is asked for, from the tiles of the
/// inputs that it needs, which may be worked out in their turn. On that way it never leaves the
/// GPU.
class ComputedSource : public TileSource {
 public:
  /// Gives a tile where the work left it.
  using Make = std::function<ConstStorage(const Tile&, Lane&)>;
  /// Whether `make` can take so large a tile.
  using Fits = std::function<bool(const Tile&)>;

  /// Tiles of `size` always fit.
  ComputedSource(Shape shape, TileSize size, std::shared_ptr<Lanes> lanes,
                 std::shared_ptr<TileLedger> ledger, Make make, Fits fits)
      : shape_(shape),
        size_(size),
        lanes_(std::move(lanes)),
        ledger_(std::move(ledger)),
        make_(std::move(make)),
        fits_(std::move(fits)) {}

  Storage read(const Tile& tile, const Monitor& monitor) const override;
  Storage read_for(Device* device, const Tile& tile, const Monitor& monitor) const override;
  void each_tile(const Monitor& monitor, const Visit& visit) const override;

  ConstStorage produce(const Tile& tile, Lane& lane) const;

 private:
  void visit_within(const Tile& whole, const Monitor& monitor, const Visit& visit) const;
  ConstStorage on_host(const Tile& tile, Lane& lane) const;

  Shape shape_;
  TileSize size_;
  std::shared_ptr<Lanes> lanes_;
  std::shared_ptr<TileLedger> ledger_;
  Make make_;
  Fits fits_;
};

/// A tile of any value, on a lane's GPU if it is there or is made there.
Value tile_of(const Value& value, const Tile& tile, Lane& lane,
              const std::shared_ptr<TileLedger>& ledger);

/// The tile `part` of data that holds the tile `own`, where that is.
ConstStorage cut_down(const ConstStorage& data, const Tile& own, const Tile& part, Lane& lane,
                      const std::shared_ptr<TileLedger>& ledger);

}  // namespace warplight::engine
