#pragma once

#include "compute/core/facts/move.hpp"
#include "compute/engine/plan/binding.hpp"

namespace warplight::engine {

/// Geometric steps, the earliest first. They live as long as the value whose placement has them.
using Moves = std::vector<const Move*>;

/// Whether a value has a real number or a colour at each point of a grid.
bool is_pixel_grid(const Layout& value);

/// The steps that bring `value` onto the grid of `target`, if both come from one value and `target`
/// has gone the same way, or further.
std::optional<Moves> moves_onto(const Layout& value, const Layout& target);

/// The same, but a `value` from elsewhere counts as lying where the file of `target` did, if it has
/// that file's size.
std::optional<Moves> moves_under(const Layout& value, const Layout& target);

}  // namespace warplight::engine
