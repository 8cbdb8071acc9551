#pragma once

#include "render/gl/objects.hpp"
#include "render/scene.hpp"

namespace warplight::render {

/// Colours layers onto the current framebuffer.
class PanePainter {
 public:
  /// Clears the framebuffer, and sets the state that panes and the HUD are drawn with.
  void begin_frame(int width, int height, double scale, const Palette& palette);
  /// Paints the layer that is bound.
  void paint(const Pane& pane, const Shading& shading, double gain) const;
  static void end_frame();

 private:
  GlProgram program_{"layer"};
  GlName no_vertices_{GlName::Type::vertex_array};
  int height_ = 0;
  double scale_ = 1;
  Colour paper_ = 0;
};

}  // namespace warplight::render
