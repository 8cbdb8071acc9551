#pragma once

#include "render/data/rasteriser.hpp"
#include "render/hud/pen.hpp"
#include "render/plot/dots.hpp"
#include "render/scoreboard.hpp"

// The parts of the HUD. `device` reads pictures that are on a GPU.
namespace warplight::render {

/// The times as bars, the speed-up, and whether the results agree.
void draw_scoreboard(const Pen& pen, const Scene& scene, const Scoreboard& board);

/// The part of a pane's footer that its caption leaves.
Box room_for_legend(const Pen& pen, const Pane& pane);

/// On one line, at the right of `room`. `label_at` is asked about places from 0 to 1.
void draw_colour_bar(const Pen& pen, const Box& room, const std::string& title,
                     const ColourStops& stops, const std::function<std::string(double)>& label_at);

/// At the right of `room`, and cut short if need be.
void draw_legend_text(const Pen& pen, const Box& room, const std::string& text);

/// A colour bar, or the range of a stretched image.
void draw_legend(const Pen& pen, const Pane& pane, const Shading& shading, double gain,
                 const std::optional<Density>& density);

/// A round length, if the picture has a spacing with a unit.
void draw_scale_bar(const Pen& pen, const Pane& pane);

/// The gaps between three planes of a volume, their names, and the lines where they cross.
void draw_sections(const Pen& pen, const Pane& pane);

/// Covers what lies between the cells of a contact sheet, which is no data.
void draw_sheet_gaps(const Pen& pen, const Pane& pane);

/// Each cell's numbers, if the cells are large enough to hold them.
void draw_cell_values(const Pen& pen, const Pane& pane, const Shading& shading, Device* device);

/// The captions, the wipe's handle, and the region, line and probe of the inspector.
void draw_sketch(const Pen& pen, const Pane& pane, const Sketch& sketch);
void draw_marks(const Pen& pen, const Scene& scene);

/// The ring of the keyboard's focus, and the keyboard's pointer.
void draw_keyboard_marks(const Pen& pen, const Scene& scene);

/// The axes, the key and the nodes' ids that go with a plot's dots.
void draw_plot_marks(const Pen& pen, const Pane& pane, const Projection& projection);

/// The whole of a plot of bars.
void draw_bars(const Pen& pen, const Pane& pane);

/// Beside the heat map of a square table, whose rows stand for its columns.
void draw_column_names(const Pen& pen, const Pane& pane);

/// A vector as a curve, with labelled axes.
void draw_curve(const Pen& pen, const Pane& pane, const DisplaySettings& look, Device* device);

}  // namespace warplight::render
