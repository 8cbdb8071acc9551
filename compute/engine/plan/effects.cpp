#include "compute/core/facts/look.hpp"
#include "compute/core/facts/move.hpp"
#include "compute/engine/plan/binding.hpp"

namespace warplight::engine {
namespace {

using Grid = Effects::Grid;
using Numbers = Effects::Numbers;

/// Pixels that are no longer rectangles have no spacing. Z counts only in a volume.
std::optional<PixelSpacing> spacing_after(PixelSpacing spacing, const AffineMap& map,
                                          bool is_volume) {
  using Edge = std::array<double, 3>;
  const auto edge = [&](double x, double y, double z) {
    return Edge{x * spacing.x, y * spacing.y, z * spacing.z};
  };
  const auto dot = [](const Edge& a, const Edge& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  };
  const auto length = [](const Edge& a) { return std::hypot(std::hypot(a[0], a[1]), a[2]); };
  const auto are_square = [&](const Edge& a, const Edge& b) {
    return std::abs(dot(a, b)) < 1e-9 * length(a) * length(b);
  };
  const Edge across = edge(map.xx, map.yx, map.zx);
  const Edge down = edge(map.xy, map.yy, map.zy);
  const Edge deep = edge(map.xz, map.yz, map.zz);
  if (!are_square(across, down) ||
      (is_volume && !(are_square(across, deep) && are_square(down, deep))))
    return std::nullopt;
  return PixelSpacing{length(across), length(down), length(deep), spacing.unit};
}

Placement moved(const Layout& input, const Shape& result, const Binding& binding,
                const Movement& movement) {
  const Placement& before = input.facts.placement;
  Step step{.operation = binding.operation->name, .settings = binding.settings};
  step.settings.erase(movement.channel_key);
  if (!movement.channel_key.empty() && input.shape.has_grid_of(result)) return before;
  const Arguments arguments(binding.operation->parameters, step.settings);
  Placement after{.to_file = std::nullopt,
                  .source = before.source,
                  .time_step_s = result.times > 1 ? before.time_step_s : 0,
                  .file = before.file};
  after.moves =
      std::make_shared<const Move>(Move{.step = step,
                                        .key = step.operation + arguments.key(),
                                        .grid = input.shape,
                                        .starts_at_file = before.moves == nullptr && before.to_file,
                                        .before = before.moves});
  if (!movement.to_input) return after;
  if (before.to_file) after.to_file = before.to_file->after(*movement.to_input);
  if (before.spacing)
    after.spacing = spacing_after(*before.spacing, *movement.to_input, result.planes > 1);
  return after;
}

Role role_after(Numbers numbers, Role given, Role stated) {
  switch (numbers) {
    case Numbers::stated:
    case Numbers::described: return stated;
    case Numbers::picked: return given;
    case Numbers::measured: return Role::measurement;
    case Numbers::mask: return Role::mask;
    case Numbers::labels: return Role::labels;
    case Numbers::negated:
      if (given == Role::mask) return given;
      break;
    case Numbers::blended:
    case Numbers::toned: break;
  }
  return stated == Role::mask ? Role::picture : stated == Role::labels ? Role::measurement : stated;
}

std::shared_ptr<const Look> look_after(Numbers numbers, const Layout& input, bool same_channels) {
  const std::shared_ptr<const Look>& given = input.facts.look;
  if (given == nullptr || numbers == Numbers::mask || numbers == Numbers::labels) return nullptr;
  if (numbers == Numbers::measured) {
    if (!same_channels || given->channel_colours.empty()) return nullptr;
    return std::make_shared<const Look>(Look{.channel_colours = given->channel_colours});
  }
  const bool same_scale = numbers == Numbers::picked || numbers == Numbers::blended;
  if (same_scale && same_channels) return given;
  Look look = *given;
  if (!same_scale) look.range.reset();
  if (!same_scale || !same_channels) look.channel_ranges.clear();
  if (!same_channels) look.channel_colours.clear();
  return std::make_shared<const Look>(std::move(look));
}

/// A picture's colours go without saying, but what is measured in each of them does not.
Names names_of_colours(const Layout& input, Role role) {
  const int channels = input.shape.channels;
  const bool has_alpha = input.facts.alpha != Alpha::none;
  if (input.facts.role != Role::picture || role == Role::picture || channels != (has_alpha ? 4 : 3))
    return nullptr;
  const std::array<std::string, 4> names = {"red", "green", "blue", "alpha"};
  return std::make_shared<std::vector<std::string>>(names.begin(), names.begin() + channels);
}

}  // namespace

Facts facts_after(const Binding& binding, const Layout& input, const Layout& result) {
  const Effects& effects = binding.operation->effects;
  const Facts& given = input.facts;
  const Shape& from = input.shape;
  Facts facts = result.facts;
  const bool same_size = from.rows == result.shape.rows && from.cols == result.shape.cols;
  if (effects.grid == Grid::made || (effects.grid == Grid::kept && !same_size)) {
    facts.placement = {.to_file = std::nullopt};
    facts.origin = nullptr;
    facts.look = nullptr;
    if (is_categorical(facts.role)) facts.role = Role::measurement;
    return facts;
  }

  Numbers numbers = effects.numbers;
  facts.origin = given.origin;
  facts.placement = given.placement;
  if (effects.grid == Grid::moved) {
    const Movement movement = effects.movement(binding.request);
    facts.placement = moved(input, result.shape, binding, movement);
    if (movement.blends) numbers = Numbers::blended;
  } else if (result.shape.kind != Kind::image) {
    facts.rows = given.rows;
  }

  // An operation that sees every channel states what becomes of the role, the names and the
  // colours.
  const bool sees_all = binding.operation->unit() == Unit::stack;
  facts.role =
      role_after(numbers, sees_all ? facts.role : binding.request.facts().role, facts.role);
  facts.is_shaded =
      !is_categorical(facts.role) &&
      (given.is_shaded || numbers == Numbers::blended || numbers == Numbers::measured);
  if (facts.role != Role::picture) facts.colour = {};
  const bool same_channels = from.channels == result.shape.channels;
  if (sees_all || numbers == Numbers::described) return facts;
  facts.look = look_after(numbers, input, same_channels);
  if (same_channels && !is_categorical(facts.role)) {
    facts.channel_names =
        given.channel_names ? given.channel_names : names_of_colours(input, facts.role);
  } else if (facts.channel_names && std::ssize(*facts.channel_names) != result.shape.channels) {
    facts.channel_names = nullptr;
  }
  return facts;
}

}  // namespace warplight::engine
