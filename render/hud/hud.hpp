#pragma once

#include "render/data/rasteriser.hpp"
#include "render/hud/pen.hpp"
#include "render/scoreboard.hpp"

// The parts of the HUD. `device` reads pictures that are on a GPU.
namespace warplight::render {

/// The times as bars, the speed-up, and whether the results agree.
void draw_scoreboard(const Pen& pen, const Scene& scene, const Scoreboard& board);

/// A colour bar, or the range of a stretched image.
void draw_legend(const Pen& pen, const Pane& pane, const Shading& shading, double gain,
                 const std::optional<Density>& density);

/// Each cell's numbers, if the cells are large enough to hold them.
void draw_cell_values(const Pen& pen, const Pane& pane, const Shading& shading, Device* device);

/// The captions, the wipe's handle, and the region, line and probe of the inspector.
void draw_marks(const Pen& pen, const Scene& scene);

/// A vector as a curve, with labelled axes.
void draw_curve(const Pen& pen, const Pane& pane, const Look& look, Device* device);

}  // namespace warplight::render
