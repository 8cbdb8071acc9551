#pragma once

#include <cstdint>

#include "render/geometry.hpp"

namespace warplight::desktop {

/// What the mouse, or the keyboard's pointer, does with the Draw tool.
struct Pointing {
  enum class Phase : std::uint8_t { hover, press, drag, release, leave };

  Phase phase;
  render::Point at;  ///< In the main picture's cells.
};

/// What the Region tool draws.
enum class RegionForm : std::uint8_t { rectangle, ellipse, polygon };

}  // namespace warplight::desktop
