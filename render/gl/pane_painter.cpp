#include "render/gl/pane_painter.hpp"

#include <algorithm>

#include "compute/core/facts/look.hpp"

namespace warplight::render {
namespace {

std::array<float, 3> components_of(Colour colour) {
  const auto part = [&](int shift) { return static_cast<float>(colour >> shift & 0xFF) / 255; };
  return {part(16), part(8), part(0)};
}

}  // namespace

void PanePainter::begin_frame(int width, int height, double scale, const Palette& palette) {
  height_ = height;
  scale_ = scale;
  paper_ = palette.raised;
  const auto [red, green, blue] = components_of(palette.canvas);
  glViewport(0, 0, width, height);
  glDisable(GL_SCISSOR_TEST);
  glClearColor(red, green, blue, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

void PanePainter::paint(const Pane& pane, const Shading& shading, double gain) const {
  std::array<std::array<float, 3>, 9> stops{};
  std::ranges::transform(stops_of(shading.colour_map), stops.begin(), components_of);
  program_.use();
  glUniform1i(program_.uniform("style"), static_cast<int>(shading.style));
  glUniform1i(program_.uniform("linear_light"), shading.gives_light() ? 1 : 0);
  glUniform1f(program_.uniform("gain"), static_cast<float>(gain));
  glUniform3fv(program_.uniform("colour_map"), stops.size(), stops.front().data());
  glUniform1i(program_.uniform("has_palette"), shading.palette ? 1 : 0);
  if (shading.palette) {
    std::array<GLuint, 256> entries{};
    for (int i = 0; i < 256; ++i) {
      const auto [red, green, blue] = shading.palette->colour_at(i / 255.0);
      entries[i] = red << 16 | green << 8 | blue;
    }
    glUniform4uiv(program_.uniform("palette"), entries.size() / 4, entries.data());
  }
  glUniform3fv(program_.uniform("paper"), 1, components_of(paper_).data());
  glUniform2f(program_.uniform("top_left"), static_cast<float>(pane.box.x),
              static_cast<float>(height_ - pane.box.y));
  // Mesa 22 keeps gl_FragCoord the way up that the last framebuffer had it until a uniform
  // changes, which would turn a screenshot over. So one changes every time.
  glUniform1f(program_.uniform("scale"), 0);
  glUniform1f(program_.uniform("scale"), static_cast<float>(scale_));
  const Box& visible = pane.visible;
  glScissor(visible.x, height_ - visible.y - visible.height, visible.width, visible.height);
  glBindVertexArray(no_vertices_.get());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void PanePainter::end_frame() {
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_BLEND);
}

}  // namespace warplight::render
