#include "compute/engine/plan/node.hpp"

#include <algorithm>

#include "compute/core/error.hpp"

namespace warplight::engine {
namespace {

/// The first result, once the conversions around the variant are undone and its parts are joined.
Layout restored(const Node& node, Layout made) {
  const Binding& binding = node.binding;
  if (binding.picks_labels) {
    made.shape = Shape::matrix(DType::i32, made.shape.rows, made.shape.cols);
  } else if (binding.unweighted_type) {
    made.shape.dtype = *binding.unweighted_type;
    made.facts.alpha = Alpha::straight;
  }
  if (binding.runs_in_parts) made.shape = joined_shape(node, made.shape);
  return made;
}

/// The box around where `part` comes from, or nothing if a border may fetch it from anywhere.
std::optional<Region> before_move(const Movement& movement, const Region& part,
                                  const Shape& input) {
  if (!movement.to_input) return std::nullopt;
  const PlaneMap& map = *movement.to_input;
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

}  // namespace

double Node::bytes() const {
  double total = 0;
  for (const Layout& result : results) total += result.shape.bytes();
  for (int i = 0; fused.empty() && i < std::ssize(inputs); ++i) {
    if (inputs[i].shape != binding.request.shape(i)) total += binding.request.shape(i).bytes();
  }
  const bool is_restored = binding.unweighted_type || binding.runs_in_parts;
  return total + (is_restored && !announced.empty() ? announced[0].shape.bytes() : 0);
}

Shape joined_shape(const Node& node, const Shape& part) {
  if (part.kind != Kind::image)
    throw Error("its result here is a matrix, which holds one channel of one plane only");
  const Shape& whole = node.inputs[0].shape;
  const bool is_grouped = node.binding.request.shape().channels < whole.channels;
  return Shape::image(part.dtype, part.cols, part.rows, is_grouped ? whole.channels : part.channels)
      .stacked(whole.times, whole.planes);
}

Node node_of(Binding binding, const Variant& variant, std::vector<Layout> inputs,
             const std::string& origin) {
  Node node{std::move(binding), &variant, std::move(inputs)};
  const Operation& operation = *node.binding.operation;
  const Request& request = node.binding.request;
  node.key = operation.name + ":" + variant.name + request.arguments().key();
  node.identity = std::hash<std::string>()(node.key + origin);
  node.announced = operation.layout ? operation.layout(request) : std::vector{request.layout()};
  node.is_settled = node.announced.size() >= std::max<std::size_t>(operation.results.size(), 1) &&
                    !needs_ordering(request, node.inputs);
  for (int i = 0; i < std::ssize(node.announced); ++i)
    node.results.push_back(
        described(node, i, i == 0 ? restored(node, node.announced[0]) : node.announced[i]));
  return node;
}

Node node_of(Binding binding, const Variant& variant, std::span<const Value> inputs) {
  std::string origin;
  for (const Value& input : inputs) origin += fmt::format("#{}", input.id());
  return node_of(std::move(binding), variant, descriptions_of(inputs), origin);
}

Layout described(const Node& node, int index, Layout result) {
  result.facts = possible_facts(result.shape, std::move(result.facts));
  if (!node.inputs.empty())
    result.facts = possible_facts(result.shape, facts_after(node.binding, node.inputs[0], result));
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
  if (!node.fused.empty()) return part;
  const Operation& operation = *node.binding.operation;
  const Request& request = node.binding.request;
  const Shape& shape = node.inputs.at(input).shape;
  const Region all{0, 0, shape.cols, shape.rows};
  if (input == 0 && operation.effects.grid == Effects::Grid::moved)
    return before_move(operation.effects.movement(request), part, shape).value_or(all);
  const Port& port = operation.inputs.at(input);
  const std::optional<int> reach = port.reach ? port.reach(request) : std::nullopt;
  if (!reach) return all;
  const int left = std::max(part.x - *reach, 0);
  const int top = std::max(part.y - *reach, 0);
  return {left, top, std::min(part.x + part.width + *reach, shape.cols) - left,
          std::min(part.y + part.height + *reach, shape.rows) - top};
}

}  // namespace warplight::engine
