#pragma once

#include "render/plot/plot.hpp"
#include "render/scene.hpp"

namespace warplight::render {

/// Where a pane's plot lies, after panning and zooming. `scale` is the screen's.
Projection projection_of(const Pane& pane, double scale);

/// The numbers on a scatter plot's axes at a point of its pane's box.
Point values_at(const Plot& plot, const Projection& projection, Point in_box);

}  // namespace warplight::render
