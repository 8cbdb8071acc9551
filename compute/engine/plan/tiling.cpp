#include <algorithm>
#include <cmath>

#include "compute/core/limits.hpp"
#include "compute/engine/plan/plan.hpp"

namespace warplight::engine {
namespace {

/// More would only delay the first picture, the progress bar and Esc.
constexpr double kAmpleTileBytes = 384e6;

/// With the padding, which is most of a short row.
double pixels_in_row(const Shape& shape) {
  return static_cast<double>(shape.stride()) / shape.channels / size_of(shape.dtype);
}

double pixels_of(const Shape& shape) { return 1.0 * shape.grids() * shape.rows * shape.cols; }

/// For each pixel of the first input, with what its kernels may borrow: three f32 for a sample.
double working_bytes(const Node& node) {
  const Shape& first = node.inputs[0].shape;
  const bool borrows = node.reach() != Reach{0};
  return node.held_bytes() / pixels_of(first) +
         (borrows ? 12.0 * node.binding.request.shape().channels : 4);
}

bool has_too_many_pixels(const Node& node) {
  const TileSize unit = unit_size(node);
  return node.binding.operation->in_tiles != nullptr && !node.reach() &&
         1.0 * unit.planes * unit.rows * node.inputs[0].shape.cols > limits::kMaxNumberedPixels;
}

/// The largest tile that takes no more than `most_rows` with its overlap, if there is any. Whole
/// planes are read fastest, so rows are cut only where most of a slab would be overlap.
std::optional<TileSize> size_within(const Shape& shape, double most_rows, const Reach& overlap) {
  const auto fitting = [](double count, int all) {
    return static_cast<int>(std::clamp<double>(count, 0, all));
  };
  const double planes = most_rows / shape.rows;
  if (planes >= shape.planes)
    return TileSize{fitting(planes / shape.planes, shape.times), shape.planes, shape.rows};
  if (planes >= 4 * overlap.planes + 1)
    return TileSize{1, fitting(planes - 2 * overlap.planes, shape.planes), shape.rows};
  const double spare_rows = 2.0 * overlap.pixels + kRowGroup;
  const double deep =
      std::clamp<double>(std::sqrt(most_rows * 2 * overlap.planes / spare_rows), 1, shape.planes);
  const TileSize size{
      1, deep == shape.planes ? shape.planes : fitting(deep - 2 * overlap.planes, shape.planes),
      fitting(most_rows / deep - spare_rows, shape.rows) / kRowGroup * kRowGroup};
  return size.planes > 0 && size.rows > 0 ? std::optional(size) : std::nullopt;
}

/// What the tiled nodes of a plan share, so that a tile passes from one to the next as it is.
struct Budget {
  double tile_bytes = 0;
  double pixel_bytes = 0;
  Reach overlap = 0;

  /// If none fits the budget, a small one may still fit in memory.
  TileSize size_for(const Shape& shape, bool is_clip) const {
    const double row_bytes = pixel_bytes * pixels_in_row(shape);
    if (is_clip && row_bytes * shape.planes * shape.rows <= tile_bytes)
      return {1, shape.planes, shape.rows};
    const double ample = kAmpleTileBytes * (1 + (overlap.pixels + overlap.planes) / 8.0);
    const std::optional<TileSize> modest =
        size_within(shape, std::min(tile_bytes, ample) / row_bytes, overlap);
    const TileSize small{1, std::clamp(overlap.planes, 1, shape.planes),
                         std::min(round_up(overlap.pixels + 1, kRowGroup), shape.rows)};
    return modest.value_or(size_within(shape, tile_bytes / row_bytes, overlap).value_or(small));
  }
};

void cut_up(Node& node, const Budget& budget) {
  const Shape& shape = node.inputs[0].shape;
  const double most_pixels =
      std::min<double>(budget.tile_bytes / working_bytes(node), limits::kMaxNumberedPixels);
  const TileSize size = budget.size_for(shape, node.takes_a_clip());
  const auto most_rows = static_cast<std::int64_t>(most_pixels / pixels_in_row(shape));
  const TileSize unit = unit_size(node);
  const std::int64_t unit_rows = std::int64_t{unit.times} * unit.planes * unit.rows;
  const bool is_one_unit = unit_rows == whole_of(shape).rows_in_all();
  const Operation& operation = *node.binding.operation;
  const bool has_passes =
      operation.in_tiles && node.fused.empty() &&
      (!operation.suits_tiles || operation.suits_tiles(node.binding.request, size.rows));
  if (node.reach() || (has_passes && (is_one_unit || unit_rows > most_rows))) {
    const std::int64_t with_overlap =
        std::int64_t{std::min(size.planes + 2 * budget.overlap.planes, shape.planes)} *
        std::min(size.rows + 2 * (budget.overlap.pixels + kRowGroup), shape.rows);
    node.tiling = {size, std::max(most_rows, with_overlap), !node.reach()};
    return;
  }
  // A whole that is its only tile can spill, as any tile can.
  const bool may_spill = node.binding.request.shape().kind == Kind::image || operation.may_spill;
  if (is_one_unit && !(node.variant->on_gpu && may_spill)) return;
  // Its result may have another size than its input, but has no more along an axis than this.
  constexpr int kAll = limits::kMaxSide;
  const bool takes_volumes = node.binding.operation->unit() == Unit::volume;
  TileSize units{1, takes_volumes ? kAll : 1, kAll};
  if (size.rows == shape.rows && size.planes >= unit.planes)
    units = {size.times, takes_volumes ? kAll : size.planes, kAll};
  node.tiling = {units, std::max(most_rows, unit_rows)};
}

}  // namespace

bool wants_tiles(const Node& node, const Room& room) {
  if (node.inputs.empty() ||
      (node.binding.operation->results.size() > 1 && !(node.is_settled && node.reach())) ||
      needs_ordering(node.binding.request, node.inputs))
    return false;
  const Shape& first = node.inputs[0].shape;
  if (first.kind != Kind::image && first.kind != Kind::matrix) return false;
  return node.takes_a_clip() || node.held_bytes() > room.host_bytes / 2 ||
         (node.variant->on_gpu && node.held_bytes() > room.gpu_bytes) ||
         std::ranges::count(room.too_large, node.id) > 0 || has_too_many_pixels(node);
}

Plan with_tiles(Plan plan, const Room& room) {
  // The host holds a tile for each stream, one that is being written, and their copies.
  Budget budget{room.host_bytes / 4};
  std::vector<Node*> large;
  for (Node& node : plan.nodes) {
    if (!wants_tiles(node, room)) continue;
    large.push_back(&node);
    // A pool's blocks are up to a quarter larger than what was asked for.
    if (node.variant->on_gpu)
      budget.tile_bytes = std::min(budget.tile_bytes, 0.8 * room.gpu_bytes / Room::kStreams);
    budget.pixel_bytes = std::max(budget.pixel_bytes, working_bytes(node));
    const Reach reach =
        node.reach().value_or(Reach{1, node.binding.operation->unit() == Unit::volume});
    budget.overlap = {budget.overlap.pixels + reach.pixels, budget.overlap.planes + reach.planes};
  }
  for (Node* node : large) cut_up(*node, budget);
  return plan;
}

}  // namespace warplight::engine
