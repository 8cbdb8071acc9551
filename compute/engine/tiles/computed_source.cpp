#include "compute/engine/tiles/computed_source.hpp"

#include "compute/engine/execute/converter.hpp"

namespace warplight::engine {

ConstStorage ComputedSource::on_host(const Tile& tile, Lane& lane) const {
  const ConstStorage made = make_(tile, lane);
  return lane.to_host(Value(made.shared(made.shape())), ledger_);
}

void ComputedSource::visit_within(const Tile& whole, const Monitor& monitor,
                                  const Visit& visit) const {
  std::vector<Tile> tiles;
  Tile near = whole_of(shape_);  // A clip may have millions of other times.
  near.times = whole.times.grown(whole.times.first % size_.times, 0, shape_.times);
  for (const Tile& own : tiles_of(near, size_)) {
    if (const std::optional<Tile> part = overlap_of(own, whole)) tiles.push_back(*part);
  }
  lanes_->run(static_cast<int>(tiles.size()), monitor, [&](int index, Lane& lane) {
    return [&, index, data = on_host(tiles[index], lane)] { visit(tiles[index], data); };
  });
}

void ComputedSource::each_tile(const Monitor& monitor, const Visit& visit) const {
  visit_within(whole_of(shape_), monitor, visit);
}

Storage ComputedSource::read(const Tile& tile, const Monitor& monitor) const {
  Storage all = Storage::allocate(shape_of_tile(shape_, tile));
  visit_within(tile, monitor, [&](const Tile& part, const ConstStorage& data) {
    copy_shared_rows(data.view(), part, all.view(), tile);
  });
  return all;
}

Storage ComputedSource::read_for(Device* device, const Tile& tile, const Monitor& monitor) const {
  if (device == nullptr || !fits_(tile)) return read(tile, monitor);
  ConstStorage made;
  lanes_->run(1, monitor, [&](int, Lane& lane) {
    made = make_(tile, lane);
    if (made.location() != device->location())
      made = lane.to_host(Value(made.shared(made.shape())), ledger_);
    return [] {};
  });
  device->retain(made.arrays().front());
  return made.shared(made.shape());
}

ConstStorage ComputedSource::produce(const Tile& tile, Lane& lane) const {
  if (fits_(tile)) return make_(tile, lane);
  const Storage all = Storage::allocate(shape_of_tile(shape_, tile));
  for (const Tile& part : tiles_of(tile, size_))
    copy_shared_rows(on_host(part, lane).view(), part, all.view(), tile);
  return ConstStorage(all);
}

ConstStorage cut_down(const ConstStorage& data, const Tile& own, const Tile& part, Lane& lane,
                      const std::shared_ptr<TileLedger>& ledger) {
  if (own == part) return data;
  if (std::optional<Storage> rows = data.shared(own, part)) return ConstStorage(*std::move(rows));
  Device* gpu = data.location() == Location::host ? nullptr : lane.device();
  const Allocator allocator = gpu != nullptr ? gpu->allocator() : allocate_host;
  const Storage cut = Storage::allocate(shape_of_tile(data.shape(), part), allocator);
  Converter converter(gpu, allocator);
  converter.copy_shared_rows(data.view(), own, cut.view(), part);
  Execution copying;
  converter.report_to(copying.rows);
  lane.record(ledger, std::move(copying));
  return ConstStorage(cut);
}

Value tile_of(const Value& value, const Tile& tile, Lane& lane,
              const std::shared_ptr<TileLedger>& ledger) {
  const std::shared_ptr<const TileSource> source = value.source();
  const auto* computed = dynamic_cast<const ComputedSource*>(source.get());
  if (source && computed == nullptr)
    return value.part(tile, lane.conditions().monitor, lane.device());
  const ConstStorage data =
      computed != nullptr ? computed->produce(tile, lane)
                          : cut_down(value.nearest(), whole_of(value.shape()), tile, lane, ledger);
  return Value(data.shared(data.shape()), value.facts());
}

}  // namespace warplight::engine
