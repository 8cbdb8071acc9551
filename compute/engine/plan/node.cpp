#include "compute/engine/plan/node.hpp"

#include <algorithm>

#include "compute/core/error.hpp"
#include "compute/core/facts/clip.hpp"

namespace warplight::engine {
namespace {

/// The box around where `part` comes from, or nothing if a border may fetch it from anywhere.
std::optional<Region> before_move(const Movement& movement, const Region& part,
                                  const Shape& input) {
  if (!movement.to_input) return std::nullopt;
  const AffineMap& map = *movement.to_input;
  if (map.xz != 0 || map.yz != 0 || map.zx != 0 || map.zy != 0) return std::nullopt;
  // No filter reaches further than this: Lanczos takes three pixels, and a mipmap's coarser level
  // is up to twice as coarse as the step. Both widen as the image shrinks.
  const double stretch =
      std::max(std::hypot(std::hypot(map.xx, map.xy), std::hypot(map.yx, map.yy)), 1.0);
  const double margin = movement.blends ? 5 * stretch : 0;
  const auto span = [&](double per_x, double per_y, double offset, int size) {
    const double centre =
        per_x * (part.x + part.width / 2.0) + per_y * (part.y + part.height / 2.0) + offset;
    const double half = (std::abs(per_x) * part.width + std::abs(per_y) * part.height) / 2 + margin;
    const bool is_inside = centre - half >= 0 && centre + half <= size;
    return is_inside ? std::optional(
                           std::pair<int, int>(std::floor(centre - half), std::ceil(centre + half)))
                     : std::nullopt;
  };
  const auto across = span(map.xx, map.xy, map.x0, input.cols);
  const auto down = span(map.yx, map.yy, map.y0, input.rows);
  if (!across || !down) return std::nullopt;
  return Region{across->first, down->first, across->second - across->first,
                down->second - down->first};
}

/// A clip stays one through any step that keeps its times. A step on stacks may state another.
std::shared_ptr<const Clip> clip_after(const Node& node, const Layout& result) {
  const Layout& input = node.inputs[0];
  if (node.binding.operation->unit() == Unit::stack && result.facts.clip != input.facts.clip)
    return result.facts.clip;
  const bool is_grid = result.shape.kind == Kind::image || result.shape.kind == Kind::matrix;
  return is_grid && result.shape.times == input.shape.times ? input.facts.clip : nullptr;
}

}  // namespace

Layout restored(const Binding& binding, Layout made) {
  if (binding.picks_labels) {
    made.shape =
        Shape::matrix(DType::i32, made.shape.rows, made.shape.cols).stacked_like(made.shape);
  } else if (binding.unweighted_type) {
    made.shape.dtype = *binding.unweighted_type;
    made.facts.alpha = Alpha::straight;
  }
  return made;
}

std::vector<FusedStep> fused_steps(std::span<const Node> members) {
  std::vector<FusedStep> steps;
  int inputs = 1;
  for (const Node& member : members) {
    steps.push_back({member.name(), member.variant->name,
                     member.binding.operation->fusion.body(member.binding.request),
                     member.results[0].shape.dtype, member.inputs.size() > 1 ? inputs++ : -1});
  }
  return steps;
}

double Node::held_bytes() const {
  double total = bytes();
  for (const Layout& input : inputs) total += input.shape.bytes();
  return total;
}

double Node::bytes() const {
  double total = 0;
  for (const Layout& result : results) total += result.shape.bytes();
  for (int i = 0; fused.empty() && i < std::ssize(inputs); ++i) {
    if (inputs[i].shape != binding.request.shape(i) && !binding.is_flattened)
      total += binding.request.shape(i).bytes();
  }
  const bool is_restored = binding.unweighted_type || binding.runs_in_parts;
  return total + (is_restored && !announced.empty() ? announced[0].shape.bytes() : 0);
}

bool Node::takes_a_clip() const {
  return !inputs.empty() && is_clip(inputs[0].shape, inputs[0].facts);
}

std::optional<Reach> Node::reach() const {
  if (!fused.empty()) {
    Reach all = 0;
    for (const Node& member : fused) {
      const std::optional<Reach> own = member.reach();
      if (!own) return std::nullopt;
      all.pixels += own->pixels;
    }
    return all;
  }
  const Operation& operation = *binding.operation;
  if (inputs.empty() || !operation.inputs[0].reach) return std::nullopt;
  return operation.inputs[0].reach(binding.request);
}

TileSize unit_size(const Node& node) {
  const Shape& whole = node.inputs[0].shape;
  const Unit unit = node.binding.operation->unit();
  // Flattened planes are one image, so whatever needs all of that needs all of them.
  if (unit == Unit::stack || (node.binding.is_flattened && !node.reach()))
    return {whole.times, whole.planes, whole.rows};
  return {1, unit == Unit::volume ? whole.planes : 1, whole.rows};
}

Shape joined_shape(const Node& node, const Shape& part) {
  const Shape& whole = node.inputs[0].shape;
  Shape joined = part;
  if (node.binding.is_flattened) {
    joined.rows = whole.rows;
    return joined.stacked_like(whole);
  }
  if (!node.binding.runs_in_parts) return part;
  if (node.binding.request.shape().channels < whole.channels) joined.channels = whole.channels;
  if (part.kind == Kind::sparse || (part.kind != Kind::image && joined.channels > 1)) {
    throw Error(
        "its result here is a {}, which holds one channel of one plane; add a pick step before it",
        name_of(part.kind));
  }
  return joined.stacked(whole.times,
                        node.binding.operation->unit() == Unit::plane ? whole.planes : part.planes);
}

Node node_of(Binding binding, const Variant& variant, std::vector<Layout> inputs,
             const std::string& origin) {
  Node node{std::move(binding), &variant, std::move(inputs)};
  const Operation& operation = *node.binding.operation;
  const Request& request = node.binding.request;
  node.key = operation.name + ":" + variant.name + request.arguments().key();
  for (int i = 0; i < request.input_count(); ++i)
    node.key += request.has_input(i) ? "" : fmt::format("-{}", i);
  node.identity = std::hash<std::string>()(node.key + origin);
  node.announced = operation.layout ? operation.layout(request) : std::vector{request.layout()};
  node.is_settled = node.announced.size() >= std::max<std::size_t>(operation.results.size(), 1) &&
                    !needs_ordering(request, node.inputs);
  for (int i = 0; i < std::ssize(node.announced); ++i) {
    Layout result = i == 0 ? restored(node.binding, node.announced[0]) : node.announced[i];
    if (result.shape.kind == Kind::table && node.binding.runs_in_parts) {
      node.is_settled = false;  // The parts' rows are counted as they come.
      break;
    }
    if (!node.inputs.empty()) result.shape = joined_shape(node, result.shape);
    node.results.push_back(described(node, i, std::move(result)));
  }
  return node;
}

Request request_for_passes(const Node& node, std::span<const Layout> parts) {
  std::vector<Layout> layouts;
  for (int i = 0; i < std::ssize(parts); ++i) {
    Layout& layout = layouts.emplace_back(node.binding.request.layout(i));
    layout.shape = shape_of_tile(layout.shape, whole_of(parts[i].shape));
    if (node.binding.operation->unit() != Unit::plane)
      layout.shape.channels = parts[i].shape.channels;
  }
  return {node.binding.request.arguments(), std::move(layouts)};
}

Node on_tiles(const Node& node, std::span<const Tile> tiles) {
  const auto cut = [&](const Node& whole, std::span<const Tile> parts) {
    std::vector<Layout> inputs = whole.inputs;
    for (std::size_t i = 0; i < inputs.size(); ++i)
      inputs[i].shape = shape_of_tile(inputs[i].shape, parts[i]);
    return inputs;
  };
  const Node& last = node.fused.empty() ? node : node.fused.back();
  const std::vector<Layout> inputs =
      node.fused.empty() ? cut(node, tiles) : cut(last, std::vector(last.inputs.size(), tiles[0]));
  Node part = node_of(bind_step(*last.binding.operation, last.binding.settings, inputs),
                      *node.variant, inputs, "");
  part.step_id = node.step_id;
  part.inputs = cut(node, tiles);
  for (const Node& member : node.fused)
    part.fused.push_back(on_tiles(member, std::vector(member.inputs.size(), tiles[0])));
  return part;
}

Node node_of(Binding binding, const Variant& variant, std::span<const Value> inputs) {
  std::string origin;
  for (const Value& input : inputs) origin += fmt::format("#{}", input.id());
  return node_of(std::move(binding), variant, descriptions_of(inputs), origin);
}

Layout described(const Node& node, int index, Layout result) {
  result.facts = possible_facts(result.shape, std::move(result.facts));
  if (!node.inputs.empty()) {
    result.facts.clip = clip_after(node, result);
    result.facts = possible_facts(result.shape, facts_after(node.binding, node.inputs[0], result));
  }
  std::uint64_t& source = result.facts.placement.source;
  // The top bit keeps it apart from the ids of values.
  if (source == 0) source = (node.identity + index) | std::uint64_t{1} << 63;
  return result;
}

bool needs_ordering(const Request& request, std::span<const Layout> inputs) {
  const auto has_identity = [](const Layout& input) {
    return input.facts.rows.order || input.facts.rows.labels;
  };
  // A step on images takes a matrix as it looks.
  return std::ranges::any_of(inputs, has_identity) && request.shape().kind != Kind::image;
}

Region needed_for(const Node& node, int input, const Region& part) {
  if (!node.fused.empty()) {
    Region needed = part;
    for (const Node& member : node.fused) needed = needed_for(member, 0, needed);
    return input == 0 ? needed : part;
  }
  const Operation& operation = *node.binding.operation;
  const Request& request = node.binding.request;
  const Shape& shape = node.inputs.at(input).shape;
  const Region all{0, 0, shape.cols, shape.rows};
  if (input == 0 && operation.effects.grid == Effects::Grid::moved)
    return before_move(operation.effects.movement(request), part, shape).value_or(all);
  const Port& port = operation.inputs.at(input);
  const std::optional<Reach> reach = port.reach ? port.reach(request) : std::nullopt;
  if (!reach) return all;
  const int left = std::max(part.x - reach->pixels, 0);
  const int top = std::max(part.y - reach->pixels, 0);
  return {left, top, std::min(part.x + part.width + reach->pixels, shape.cols) - left,
          std::min(part.y + part.height + reach->pixels, shape.rows) - top};
}

std::vector<Tile> needed_for(const Node& node, const Tile& part) {
  const Shape& shape = node.inputs[0].shape;
  Tile needed = part;
  if (const std::optional<Reach> reach = node.reach()) {
    needed.planes = part.planes.grown(reach->planes, reach->planes, shape.planes);
    needed.rows = rows_around(part.rows, reach->pixels, shape.rows);
  } else {
    const TileSize unit = unit_size(node);
    needed.rows = {0, shape.rows};
    if (node.binding.operation->unit() != Unit::plane || unit.planes > 1)
      needed.planes = {0, shape.planes};
    if (unit.times > 1) needed.times = {0, shape.times};
  }
  return tiles_beside(node, needed);
}

std::vector<Tile> tiles_beside(const Node& node, const Tile& first) {
  const Shape& grid = node.inputs[0].shape;
  std::vector<Tile> tiles;
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    const Shape& shape = node.inputs[i].shape;
    const Port* port = i > 0 && node.fused.empty() ? &node.binding.operation->inputs[i] : nullptr;
    // A kernel or a PSF is needed whole, whatever its size.
    const bool lies_alike = port == nullptr || port->reach || port->lies_under_first;
    Tile& tile = tiles.emplace_back(whole_of(shape));
    if (shape.times == grid.times) tile.times = first.times;
    if (shape.planes == grid.planes && (lies_alike || port->unit == Unit::plane))
      tile.planes = first.planes;
    if (shape.rows == grid.rows && lies_alike) tile.rows = first.rows;
  }
  return tiles;
}

}  // namespace warplight::engine
