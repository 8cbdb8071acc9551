#pragma once

#include "render/geometry.hpp"
#include "render/gl/objects.hpp"

struct ImFont;
struct ImGuiContext;

namespace warplight::render {

struct Fonts {
  ImFont* regular = nullptr;
  ImFont* small = nullptr;
  ImFont* bold = nullptr;
  ImFont* medium = nullptr;
  ImFont* large = nullptr;
  ImFont* code = nullptr;  ///< Of one width.
};

/// A Dear ImGui context that draws with OpenGL 3.3. It works in screen pixels, and rasterises its
/// fonts for the scale, so that text is sharp at fractional scales.
class ImGuiBackend {
 public:
  ImGuiBackend();
  ~ImGuiBackend();

  /// For the next frame.
  void set_pointer(Point at, bool is_down, double wheel);
  const Fonts& begin_frame(int width, int height, double scale);
  void end_frame();
  /// Ends a frame without drawing it.
  void discard_frame();

 private:
  void build_fonts(double scale);

  GlProgram program_{"hud"};
  GlName atlas_{GlName::Type::texture};
  GlName vertices_{GlName::Type::buffer};
  GlName indices_{GlName::Type::buffer};
  GlName layout_{GlName::Type::vertex_array};
  ImGuiContext* context_;
  Fonts fonts_;
  double scale_ = 0;
};

}  // namespace warplight::render
