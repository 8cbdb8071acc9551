#include "compute/engine/tiles/tiled_node.hpp"

#include "compute/core/error.hpp"
#include "compute/engine/execute/joining.hpp"

namespace warplight::engine {
namespace {

/// A node whose variant runs on each tile, or on each unit. Its deferred result holds on to it.
class TiledNode : public std::enable_shared_from_this<TiledNode> {
 public:
  TiledNode(TiledWork work, int result) : work_(std::move(work)), result_(result) {}

  Value by_variant(const Monitor& monitor) {
    const Shape& whole = work_.node->inputs[0].shape;
    if (work_.node->is_settled) return deferred_like(work_.node->results.at(result_));

    // Only the first tile shows what kind of result there is, and a table takes all the others.
    const std::vector<Tile> tiles = work_.node->reach()
                                        ? std::vector<Tile>{{}}
                                        : tiles_of(whole_of(whole), unit_size(*work_.node));
    Joiner joiner(*work_.node);
    Layout first;
    const auto survey = [&](const Tile& tile, Lane& lane) -> std::function<void()> {
      Execution run = run_for(tile, lane);
      const Value made = run.results.front();
      if (made.shape().kind != Kind::table)
        return [&, layout = description_of(made)] { first = layout; };
      const ConstStorage rows = lane.to_host(made, work_.ledger);
      return [&, tile, table = Value(rows.shared(rows.shape()), made.facts()),
              findings = run.report.findings] {
        first = description_of(table);
        joiner.add_table(0, tile, table);
        joiner.add_findings(tile, findings);
      };
    };
    work_.lanes->run(1, monitor, [&](int, Lane& lane) { return survey(tiles.front(), lane); });
    if (first.shape.kind != Kind::table) {
      if (work_.node->reach()) first.shape.rows = whole.rows;
      const bool keeps_planes =
          work_.node->reach() || work_.node->binding.operation->unit() == Unit::plane;
      first.shape =
          first.shape.stacked(whole.times, keeps_planes ? whole.planes : first.shape.planes);
      return deferred_like(first);
    }
    work_.lanes->run(static_cast<int>(tiles.size()) - 1, monitor,
                     [&](int index, Lane& lane) { return survey(tiles[index + 1], lane); });
    work_.ledger->set_findings(joiner.findings());
    return joiner.table(0);
  }

 private:
  /// Runs the variant on all that a tile needs, and gives all that it makes of that.
  Execution run_for(const Tile& tile, Lane& lane) const {
    const std::vector<Tile> needed = needed_for(*work_.node, tile);
    Execution run;
    work_.on_either_side(lane, [&](const Node& node) {
      run = enqueue(on_tiles(node, needed), work_.inputs_for(needed, lane), lane.conditions());
    });
    lane.record(work_.ledger, run);
    return run;
  }

  /// The tile of the result that the variant makes, if `tile` is asked for.
  Tile made_for(const Tile& tile, const Shape& result) const {
    Tile made = needed_for(*work_.node, tile).front();
    if (work_.node->reach()) return made;
    made.rows = {0, result.rows};
    if (work_.node->binding.operation->unit() != Unit::plane) made.planes = {0, result.planes};
    return made;
  }

  ConstStorage make(const Tile& tile, const Shape& result, Lane& lane) {
    const Tile made = made_for(tile, result);
    const auto run = [&] {
      Value part = run_for(tile, lane).results.at(result_);
      if (part.shape() != shape_of_tile(result, made))
        throw Error("{}: its results for two planes or times differ in size or type",
                    work_.node->name());
      return part;
    };
    if (work_.node->reach() || made == tile)
      return cut_down(run().nearest(), made, tile, lane, work_.ledger);
    // Whoever asks for part of a unit soon asks for more of it.
    const std::scoped_lock lock(mutex_);
    if (!last_ || !last_->first.contains(tile)) {
      last_.reset();
      last_ = {made, lane.to_host(run(), work_.ledger)};
    }
    return cut_down(last_->second, last_->first, tile, lane, work_.ledger);
  }

  Value deferred_like(const Layout& layout) {
    return work_.deferred(
        layout, [self = shared_from_this(), shape = layout.shape](const Tile& tile, Lane& lane) {
          return self->make(tile, shape, lane);
        });
  }

  TiledWork work_;
  int result_;  // Each of several is worked out by itself, as it is asked for.
  std::mutex mutex_;
  std::optional<std::pair<Tile, ConstStorage>> last_;
};

}  // namespace

std::vector<Value> TiledWork::inputs_for(std::span<const Tile> tiles, Lane& lane) const {
  std::vector<Value> parts;
  for (std::size_t i = 0; i < tiles.size(); ++i)
    parts.push_back(tile_of(inputs[i], tiles[i], lane, ledger));
  return parts;
}

void TiledWork::on_either_side(Lane& lane, const std::function<void(const Node&)>& task) const {
  std::string shortage;
  try {
    return task(*node);
  } catch (const OutOfDeviceMemory& error) {
    if (!lane.is_alone()) throw;
    if (!lanes->may_use_cpu()) throw too_large_for_gpu(error);
    shortage = error.what();
    lane.device()->abandon();
    lane.device()->take_spills();  // That work is thrown away, and needs no note.
    ledger->add(
        {.findings = {.notes = {fmt::format("part of it ran on the CPU: {}", error.what())}}}, {});
  }
  Node on_cpu = *node;
  on_cpu.variant = &on_cpu.binding.operation->variants.front();
  try {
    task(on_cpu);
  } catch (const Cancelled&) {
    throw;
  } catch (const OutOfMemory&) {
    throw;
  } catch (const Error& error) {
    throw Error("{}: {}, and the CPU cannot stand in: {}", node->name(), shortage, error.what());
  }
}

Value TiledWork::deferred(const Layout& layout, ComputedSource::Make make) const {
  const auto fits = [node = node](const Tile& tile) {
    const Tile needed = node->tiling->uses_passes ? tile : needed_for(*node, tile).front();
    return needed.rows_in_all() <= node->tiling->most_rows;
  };
  return {layout.shape, layout.facts,
          std::make_shared<ComputedSource>(layout.shape, node->tiling->size, lanes, ledger,
                                           std::move(make), fits)};
}

Execution start_in_tiles(const std::shared_ptr<const Node>& node, std::span<const Value> inputs,
                         const std::shared_ptr<Lanes>& lanes, const Monitor& monitor) {
  const auto ledger = std::make_shared<TileLedger>(StepReport{.step_id = node->step_id,
                                                              .operation = node->name(),
                                                              .variant = node->variant->name,
                                                              .signature = node->key + " in tiles",
                                                              .on_gpu = node->variant->on_gpu});
  const TiledWork work{node, {inputs.begin(), inputs.end()}, lanes, ledger};
  std::vector<Value> results;
  for (int i = 0; i == 0 || i < std::ssize(node->binding.operation->results); ++i) {
    const Value result = node->tiling->uses_passes
                             ? result_by_passes(work, monitor)
                             : std::make_shared<TiledNode>(work, i)->by_variant(monitor);
    results.push_back(
        result.with_facts(described(*node, i, {result.shape(), result.facts()}).facts));
  }
  return {.results = std::move(results),
          .report = ledger->report(),
          .is_as_planned = false,
          .tiles = ledger};
}

}  // namespace warplight::engine
