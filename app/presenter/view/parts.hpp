#pragma once

// The parts of the presenter's screen. Sizes are in the pen's logical pixels, of which a screen has
// about 1070×600, so that type is as large on any projector.

#include "app/presenter/show.hpp"
#include "render/hud/pen_painter.hpp"

namespace warplight::presenter {

inline constexpr double kLogicalWidth = 1070;
inline constexpr double kLogicalHeight = 600;

/// The sliders, one under another.
void draw_controls(const render::Pen& pen, const render::Area& area, Show& show);

/// The list of slides, the help, or the question about a session's code, if any is due.
void draw_cover(const render::Pen& pen, const render::Area& screen, Show& show);

/// The slide's kernel, with the cursor while it is edited. A click puts the cursor there.
void draw_code(const render::Pen& pen, const render::Area& area, Show& show);

/// An ImGui window without decoration. End it with ImGui::End().
void begin_panel(const char* name, const render::Area& area, ImGuiWindowFlags flags = 0);

}  // namespace warplight::presenter
