#include <mutex>

#include "compute/core/facts/look.hpp"
#include "compute/core/memory/host_memory.hpp"
#include "compute/core/value/conversion.hpp"
#include "compute/io/image/looks.hpp"
#include "compute/io/stack/stack.hpp"

namespace warplight::io {
namespace {

class PageSource : public TileSource {
 public:
  PageSource(PageGrid grid, PageOrder order, const Shape& shape, const Input& input)
      : grid_(std::move(grid)), order_(std::move(order)), shape_(shape), file_(input.twin()) {}

  Storage read(const Tile& tile, const Monitor& monitor) const override {
    Input watched(file_->name(), {.stop = monitor.stop, .progress = monitor.progress});
    // Running out of memory stays what it is, since smaller tiles may cure it.
    Storage data = Storage::allocate(shape_of_tile(shape_, tile));
    naming(file_->name(), nullptr, [&] { fill(data, tile, watched); });
    return data;
  }

  void each_tile(const Monitor& monitor, const Visit& visit) const override {
    const std::vector<Tile> slabs = slabs_of(shape_, slab_bytes(256e6));
    for (std::size_t i = 0; i < slabs.size(); ++i) {
      monitor.report(static_cast<double>(i) / static_cast<double>(slabs.size()));
      visit(slabs[i], ConstStorage(read(slabs[i], {.stop = monitor.stop})));
    }
  }

  void fill(const Storage& data, const Tile& tile, Input& watched) const {
    const int grids = data.shape.grids();
    in_parallel(watched, divide_up(grids, grid_.least_run), [&](std::size_t run) {
      PageReader reader = idle_reader();
      const int first = static_cast<int>(run) * grid_.least_run;
      for (int grid = first; grid < first + std::min(grid_.least_run, grids - first); ++grid) {
        if (watched.options().stop.stop_requested()) throw Cancelled();
        read_plane(reader, tile.times.first + grid / tile.planes.count,
                   tile.planes.first + grid % tile.planes.count, tile.rows,
                   data.view().band(grid * tile.rows.count, tile.rows.count));
      }
      const std::scoped_lock lock(mutex_);
      idle_.push_back(std::move(reader));
    });
    file_->require_unchanged();
  }

 private:
  PageReader idle_reader() const {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return grid_.open();
    PageReader reader = std::move(idle_.back());
    idle_.pop_back();
    return reader;
  }

  void read_plane(const PageReader& reader, int time, int plane, Span rows, const View& to) const {
    const int channels = order_.length(Dimension::c);
    if (channels == 1) return reader(order_.page_at(time, plane, 0), rows, to);
    const Storage page = Storage::allocate(shape_of_tile(grid_.page, {.rows = rows}));
    for (int channel = 0; channel < channels; ++channel) {
      reader(order_.page_at(time, plane, channel), rows, page.view());
      copy_channels({page.view(), to, 0, channel * grid_.page.channels, grid_.page.channels});
    }
  }

  PageGrid grid_;
  PageOrder order_;
  Shape shape_;
  std::shared_ptr<const Input> file_;
  mutable std::mutex mutex_;
  mutable std::vector<PageReader> idle_;
};

/// Drops what describes other channels than the value has, and fills in an unknown depth.
Facts facts_of(const PageGrid& grid, const Shape& shape, Input& input) {
  Facts facts = grid.facts;
  if (facts.channel_names && std::ssize(*facts.channel_names) != shape.channels)
    facts.channel_names = nullptr;
  if (shape.channels != grid.page.channels) {
    facts.alpha = Alpha::none;
    facts.colour.profile = nullptr;
    if (is_categorical(facts.role)) facts.role = Role::measurement;
  }
  if (facts.alpha == Alpha::opaque) facts.alpha = Alpha::straight;  // Only one page was seen to be.
  if (facts.look) {
    Look look = *facts.look;
    if (shape.channels > 1) look.palette.clear();
    if (std::ssize(look.channel_colours) != shape.channels) look.channel_colours.clear();
    if (std::ssize(look.channel_ranges) != shape.channels) look.channel_ranges.clear();
    facts.look = shared(std::move(look));
  }
  if (shape.times == 1) facts.placement.time_step_s = 0;
  std::optional<PixelSpacing>& spacing = facts.placement.spacing;
  if (spacing && shape.planes > 1 && !grid.knows_depth) {
    spacing->z = spacing->x;
    if (input.options().stack.spacing.size() < 3)
      input.note(
          "the file gives no spacing along Z, so it is taken to be that along X; --spacing says "
          "otherwise");
  }
  if (spacing && shape.planes > 1 && grid.implies_depth && spacing->z != spacing->x &&
      input.options().stack.spacing.size() < 3)
    input.note(
        fmt::format("the file gives no spacing along Z, which to ImageJ means {:g}{}{}; --spacing "
                    "says otherwise",
                    spacing->z, spacing->unit.empty() ? "" : " ", spacing->unit));
  return facts;
}

}  // namespace

Value assemble(PageGrid grid, const PageOrder& order, Input& input) {
  const Shape& page = grid.page;
  const std::int64_t channels = std::int64_t{order.length(Dimension::c)} * page.channels;
  if (channels > 1 && page.kind != Kind::image) {
    throw Error("an image cannot hold {} channels of {}; choose one page with --page", channels,
                name_of(page.dtype));
  }
  const Shape shape =
      (channels == 1 ? page : Shape::image(page.dtype, page.cols, page.rows, channels))
          .stacked(order.length(Dimension::t), order.length(Dimension::z));
  Facts facts = facts_of(grid, shape, input);
  const bool is_deferred = grid.is_lasting && !fits_in_host_memory(shape.bytes());
  const auto source = std::make_shared<const PageSource>(std::move(grid), order, shape, input);
  if (is_deferred) return {shape, std::move(facts), source};
  Storage data = Storage::allocate(shape);
  source->fill(data, whole_of(shape), input);
  return Value(std::move(data), std::move(facts));
}

}  // namespace warplight::io
