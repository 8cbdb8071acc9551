#include "compute/engine/tiles/tiled_node.hpp"

#include "compute/core/error.hpp"
#include "compute/core/operation/tiled_call.hpp"
#include "compute/engine/execute/joining.hpp"
#include "compute/engine/tiles/computed_source.hpp"

namespace warplight::engine {
namespace {

Tile shifted(Tile tile, int times, int planes) {
  tile.times.first += times;
  tile.planes.first += planes;
  return tile;
}

Request request_for(const Node& node, const Tile& unit) {
  std::vector<Layout> parts = node.inputs;
  for (std::size_t i = 0; const Tile& tile : tiles_beside(node, unit)) {
    parts[i].shape = shape_of_tile(parts[i].shape, tile);
    ++i;
  }
  return request_for_passes(node, parts);
}

/// A node with its inputs. Its deferred result holds on to it.
class TiledNode : public std::enable_shared_from_this<TiledNode> {
 public:
  TiledNode(std::shared_ptr<const Node> node, std::span<const Value> inputs,
            std::shared_ptr<Lanes> lanes)
      : node_(std::move(node)),
        inputs_(inputs.begin(), inputs.end()),
        lanes_(std::move(lanes)),
        ledger_(std::make_shared<TileLedger>(StepReport{.step_id = node_->step_id,
                                                        .operation = node_->name(),
                                                        .variant = node_->variant->name,
                                                        .signature = node_->key + " in tiles",
                                                        .on_gpu = node_->variant->on_gpu})) {}

  Execution start(const Monitor& monitor) {
    Value result = node_->tiling->uses_passes ? by_passes(monitor) : by_variant(monitor);
    result = result.with_facts(described(*node_, 0, {result.shape(), result.facts()}).facts);
    return {
        .results = {result}, .report = ledger_->report(), .is_as_planned = false, .tiles = ledger_};
  }

 private:
  /// The passes over one unit.
  class UnitCall final : public TiledCall {
   public:
    UnitCall(TiledNode& owner, const Tile& unit, const Monitor& monitor)
        : TiledCall(request_for(*owner.node_, unit), owner.node_->tiling->size),
          owner_(owner.shared_from_this()),
          unit_(unit),
          monitor_(monitor) {}

    void pass(std::span<const Tile> tiles, const Survey& survey) override {
      owner_->lanes_->run(static_cast<int>(tiles.size()), monitor_, [&](int index, Lane& lane) {
        std::function<void()> then;
        owner_->work_on(unit_, tiles[index], lane, [&](Call& call) { then = survey(call, index); });
        return then;
      });
    }

    Value deferred(const Layout& layout, MakeTile make) override {
      return owner_->deferred(layout, [owner = owner_, unit = unit_, make = std::move(make)](
                                          const Tile& tile, Lane& lane) {
        return ConstStorage(make(tile, [&](const Tile& part, const Work& work) {
          owner->work_on(unit, part, lane, work);
        }));
      });
    }

    void figure(std::string name, double value) override {
      findings.figures.push_back({std::move(name), value});
    }

    Findings findings;

   private:
    std::shared_ptr<TiledNode> owner_;
    Tile unit_;
    const Monitor& monitor_;
  };

  std::vector<Value> inputs_for(std::span<const Tile> tiles, Lane& lane) const {
    std::vector<Value> parts;
    for (std::size_t i = 0; i < tiles.size(); ++i)
      parts.push_back(tile_of(inputs_[i], tiles[i], lane, ledger_));
    return parts;
  }

  void work_on(const Tile& unit, const Tile& part, Lane& lane, const TiledCall::Work& work) const {
    const Tile tile = shifted(part, unit.times.first, unit.planes.first);
    lane.record(ledger_, enqueue_work(*node_, inputs_for(tiles_beside(*node_, tile), lane),
                                      lane.conditions(), work));
  }

  /// Runs the variant on all that a tile needs, and gives all that it makes of that.
  Execution run_for(const Tile& tile, Lane& lane) const {
    const std::vector<Tile> needed = needed_for(*node_, tile);
    Execution run = enqueue(on_tiles(*node_, needed), inputs_for(needed, lane), lane.conditions());
    lane.record(ledger_, run);
    return run;
  }

  Value deferred(const Layout& layout, ComputedSource::Make make) {
    const auto fits = [node = node_](const Tile& tile) {
      const Tile needed = node->tiling->uses_passes ? tile : needed_for(*node, tile).front();
      return needed.rows_in_all() <= node->tiling->most_rows;
    };
    return {layout.shape, layout.facts,
            std::make_shared<ComputedSource>(layout.shape, node_->tiling->size, lanes_, ledger_,
                                             std::move(make), fits)};
  }

  /// The tile of the result that the variant makes, if `tile` is asked for.
  Tile made_for(const Tile& tile, const Shape& result) const {
    Tile made = needed_for(*node_, tile).front();
    if (node_->reach()) return made;
    made.rows = {0, result.rows};
    if (node_->binding.operation->unit() != Unit::plane) made.planes = {0, result.planes};
    return made;
  }

  ConstStorage make(const Tile& tile, const Shape& result, Lane& lane) {
    const Tile made = made_for(tile, result);
    const auto run = [&] {
      Value part = run_for(tile, lane).results.front();
      if (part.shape() != shape_of_tile(result, made))
        throw Error("{}: its results for two planes or times differ in size or type",
                    node_->name());
      return part;
    };
    if (node_->reach() || made == tile) return cut_down(run().nearest(), made, tile, lane, ledger_);
    // Whoever asks for part of a unit soon asks for more of it.
    const std::scoped_lock lock(mutex_);
    if (!last_ || !last_->first.contains(tile)) {
      last_.reset();
      last_ = {made, lane.to_host(run(), ledger_)};
    }
    return cut_down(last_->second, last_->first, tile, lane, ledger_);
  }

  Value by_variant(const Monitor& monitor) {
    const Shape& whole = node_->inputs[0].shape;
    if (node_->is_settled) return deferred_like(node_->results.front());

    // Only the first tile shows what kind of result there is, and a table takes all the others.
    const std::vector<Tile> tiles =
        node_->reach() ? std::vector<Tile>{{}} : tiles_of(whole_of(whole), unit_size(*node_));
    Joiner joiner(*node_);
    Layout first;
    const auto survey = [&](const Tile& tile, Lane& lane) -> std::function<void()> {
      Execution run = run_for(tile, lane);
      const Value made = run.results.front();
      if (made.shape().kind != Kind::table)
        return [&, layout = description_of(made)] { first = layout; };
      const ConstStorage rows = lane.to_host(made, ledger_);
      return [&, tile, table = Value(rows.shared(rows.shape()), made.facts()),
              findings = run.report.findings] {
        first = description_of(table);
        joiner.add_table(0, tile, table);
        joiner.add_findings(tile, findings);
      };
    };
    lanes_->run(1, monitor, [&](int, Lane& lane) { return survey(tiles.front(), lane); });
    if (first.shape.kind != Kind::table) {
      if (node_->reach()) first.shape.rows = whole.rows;
      const bool keeps_planes = node_->reach() || node_->binding.operation->unit() == Unit::plane;
      first.shape =
          first.shape.stacked(whole.times, keeps_planes ? whole.planes : first.shape.planes);
      return deferred_like(first);
    }
    lanes_->run(static_cast<int>(tiles.size()) - 1, monitor,
                [&](int index, Lane& lane) { return survey(tiles[index + 1], lane); });
    ledger_->set_findings(joiner.findings());
    return joiner.table(0);
  }

  Value deferred_like(const Layout& layout) {
    return deferred(
        layout, [self = shared_from_this(), shape = layout.shape](const Tile& tile, Lane& lane) {
          return self->make(tile, shape, lane);
        });
  }

  Value by_passes(const Monitor& monitor) {
    const Shape& whole = node_->inputs[0].shape;
    const TileSize size = unit_size(*node_);
    Joiner joiner(*node_);
    std::vector<Value> results;
    for (const Tile& unit : tiles_of(whole_of(whole), size)) {
      UnitCall call(*this, unit, monitor);
      const Value& result = results.emplace_back(node_->binding.operation->in_tiles(call));
      if (result.shape().kind == Kind::table) joiner.add_table(0, unit, result);
      joiner.add_findings(unit, call.findings);
    }
    ledger_->set_findings(joiner.findings());
    if (results[0].shape().kind == Kind::table) return joiner.table(0);
    if (results.size() == 1) return results[0];

    const Shape shape = joined_shape(*node_, results[0].shape());
    const int units_in_time = whole.planes / size.planes;
    return deferred(
        {shape, results[0].facts()}, [=, ledger = ledger_](const Tile& tile, Lane& lane) {
          const std::vector<Tile> parts = tiles_of(tile, size);
          Storage all;
          for (const Tile& part : parts) {
            const int plane = units_in_time > 1 ? part.planes.first : 0;
            const Value made = tile_of(results[part.times.first * units_in_time + plane],
                                       shifted(part, -part.times.first, -plane), lane, ledger);
            if (parts.size() == 1) return made.nearest();
            if (all.arrays.empty()) all = Storage::allocate(shape_of_tile(shape, tile));
            copy_shared_rows(lane.to_host(made, ledger).view(), part, all.view(), tile);
          }
          return ConstStorage(all);
        });
  }

  std::shared_ptr<const Node> node_;
  std::vector<Value> inputs_;
  std::shared_ptr<Lanes> lanes_;
  std::shared_ptr<TileLedger> ledger_;
  std::mutex mutex_;
  std::optional<std::pair<Tile, ConstStorage>> last_;
};

}  // namespace

Execution start_in_tiles(const std::shared_ptr<const Node>& node, std::span<const Value> inputs,
                         const std::shared_ptr<Lanes>& lanes, const Monitor& monitor) {
  return std::make_shared<TiledNode>(node, inputs, lanes)->start(monitor);
}

}  // namespace warplight::engine
