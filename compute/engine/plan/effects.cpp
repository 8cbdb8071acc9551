#include "compute/core/facts/look.hpp"
#include "compute/core/facts/move.hpp"
#include "compute/engine/plan/binding.hpp"

namespace warplight::engine {
namespace {

using Grid = Effects::Grid;
using Numbers = Effects::Numbers;

/// Pixels that are no longer rectangles have no spacing.
std::optional<PixelSpacing> spacing_after(PixelSpacing spacing, const PlaneMap& to_input) {
  const std::complex across(to_input.xx * spacing.x, to_input.yx * spacing.y);
  const std::complex down(to_input.xy * spacing.x, to_input.yy * spacing.y);
  spacing.x = std::abs(across);
  spacing.y = std::abs(down);
  const double skew = (across * std::conj(down)).real() / (spacing.x * spacing.y);
  return std::abs(skew) < 1e-9 ? std::optional(spacing) : std::nullopt;
}

Placement moved(const Placement& before, const Binding& binding, const Movement& movement) {
  const Request& request = binding.request;
  const std::string& name = binding.operation->name;
  Placement after{.to_file = std::nullopt, .source = before.source};
  after.moves =
      std::make_shared<const Move>(Move{.step = {.operation = name, .settings = binding.settings},
                                        .key = name + request.arguments().key(),
                                        .rows = request.shape().rows,
                                        .cols = request.shape().cols,
                                        .starts_at_file = before.moves == nullptr && before.to_file,
                                        .before = before.moves});
  if (!movement.to_input) return after;
  if (before.to_file) after.to_file = before.to_file->after(*movement.to_input);
  if (before.spacing) after.spacing = spacing_after(*before.spacing, *movement.to_input);
  return after;
}

Role role_after(Numbers numbers, Role given, Role stated) {
  switch (numbers) {
    case Numbers::stated: return stated;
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

bool is_new_quantity(Numbers numbers) {
  return numbers == Numbers::measured || numbers == Numbers::mask || numbers == Numbers::labels;
}

std::shared_ptr<const Look> look_after(Numbers numbers, const Layout& input, bool same_channels) {
  const std::shared_ptr<const Look>& given = input.facts.look;
  if (given == nullptr || is_new_quantity(numbers)) return nullptr;
  const bool same_scale = numbers == Numbers::picked || numbers == Numbers::blended;
  if (same_scale && same_channels) return given;
  Look look = *given;
  if (!same_scale) look.range.reset();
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
    facts.placement = moved(facts.placement, binding, movement);
    if (movement.blends) numbers = Numbers::blended;
  } else if (result.shape.kind != Kind::image) {
    facts.rows = given.rows;
  }

  facts.role = role_after(numbers, binding.request.facts().role, facts.role);
  facts.is_shaded =
      !is_categorical(facts.role) &&
      (given.is_shaded || numbers == Numbers::blended || numbers == Numbers::measured);
  if (facts.role != Role::picture) facts.colour = {};
  const bool same_channels = from.channels == result.shape.channels;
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
