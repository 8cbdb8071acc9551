#include "render/renderer.hpp"

#include <algorithm>

#include "render/gl/layer.hpp"
#include "render/hud/hud.hpp"

namespace warplight::render {
namespace {

std::array<float, 3> components_of(Colour colour) {
  const auto part = [&](int shift) { return static_cast<float>(colour >> shift & 0xFF) / 255; };
  return {part(16), part(8), part(0)};
}

/// The two sides of a comparison share one range where they can, so that equal values look equal.
Shading shading_in(const Scene& scene, const Picture& picture) {
  Shading own = shading_of(picture, scene.look);
  const Shape& shape = picture.shape();
  const Picture& main = *scene.main.picture;
  if (shape.kind != main.shape().kind || shape.dtype != main.shape().dtype) return own;
  const Shading shared = shading_of(main, scene.look);
  const double ratio = (own.range.high - own.range.low) / (shared.range.high - shared.range.low);
  if (own.logarithmic == shared.logarithmic && own.colour_map == shared.colour_map && ratio > 0.5 &&
      ratio < 2) {
    own.range = shared.range;
  }
  return own;
}

}  // namespace

struct Renderer::Parts {
  GlProgram program{"layer"};
  GlName no_vertices{GlName::Type::vertex_array};
  std::array<Layer, 2> layers;
  std::array<Layer, 2> underlays;
  ImGuiBackend hud;

  void paint(const Scene& scene, const Pane& pane, const Shading& shading) const {
    std::array<std::array<float, 3>, 9> stops{};
    std::ranges::transform(stops_of(shading.colour_map), stops.begin(), components_of);
    program.use();
    glUniform1i(program.uniform("style"), static_cast<int>(shading.style));
    glUniform1i(program.uniform("linear_light"), shading.linear_light ? 1 : 0);
    glUniform1f(program.uniform("gain"), static_cast<float>(std::exp2(scene.look.exposure)));
    glUniform3fv(program.uniform("colour_map"), stops.size(), stops.front().data());
    glUniform3fv(program.uniform("paper"), 1, components_of(scene.palette->raised).data());
    glUniform2f(program.uniform("top_left"), static_cast<float>(pane.box.x),
                static_cast<float>(scene.height));
    // Mesa 22 keeps gl_FragCoord the way up that the last framebuffer had it until a uniform
    // changes, which would turn a screenshot over. So one changes every time.
    glUniform1f(program.uniform("scale"), 0);
    glUniform1f(program.uniform("scale"), static_cast<float>(scene.scale));
    glScissor(pane.visible.x, 0, pane.visible.width, pane.visible.height);
    glBindVertexArray(no_vertices.get());
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
};

Renderer::Renderer(Device* device) : device_(device), parts_(std::make_unique<Parts>()) {
  if (device != nullptr) status_.obstacle = interop_obstacle(*device);
}

Renderer::~Renderer() = default;

void Renderer::draw(const Scene& scene, const Scoreboard& board) {
  const auto [red, green, blue] = components_of(scene.palette->canvas);
  glViewport(0, 0, scene.width, scene.height);
  glDisable(GL_SCISSOR_TEST);
  glClearColor(red, green, blue, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

  // ImGui sizes a window by its last frame, and an idle program draws no next one to catch up.
  const Fonts& fonts = parts_->hud.begin_frame(scene.width, scene.height, scene.scale);
  draw_scoreboard({*ImGui::GetBackgroundDrawList(), fonts, *scene.palette, scene.scale}, scene,
                  board);
  parts_->hud.discard_frame();

  parts_->hud.begin_frame(scene.width, scene.height, scene.scale);
  const Pen pen{*ImGui::GetBackgroundDrawList(), fonts, *scene.palette, scene.scale};
  const auto draw_pane = [&](const Pane& pane, Layer& layer, Layer& underlay) {
    const Picture& picture = *pane.subject->picture;
    if (picture.is_vector()) {
      status_.route = !picture.is_on_gpu()       ? Route::cpu
                      : status_.obstacle.empty() ? Route::interop
                                                 : Route::copy;
      return draw_curve(pen, pane, scene.look, device_);
    }
    if (const PicturePointer& below = pane.subject->underlay) {
      const Shading shading = shading_of(*below, scene.look);
      underlay.show(*below, shading, pane.window, device_, status_);
      parts_->paint(scene, pane, shading);
    }
    Shading shading = shading_in(scene, picture);
    layer.show(picture, shading, pane.window, device_, status_);
    // Counts have no sign, whatever the entries have.
    if (layer.density() && scene.look.colour_map == ColourMap::automatic) {
      shading.colour_map = ColourMap::viridis;
    }
    parts_->paint(scene, pane, shading);
    draw_cell_values(pen, pane, shading, device_);
    draw_legend(pen, pane, shading, std::exp2(scene.look.exposure), layer.density());
  };

  // An ImGui frame that has begun must end, so a failure waits until it has.
  std::exception_ptr failure;
  const std::vector<Pane> panes = scene.panes();
  for (std::size_t i = 0; i < panes.size(); ++i) {
    pen.clip_to(panes[i].visible);
    try {
      draw_pane(panes[i], parts_->layers.at(i), parts_->underlays.at(i));
    } catch (const std::exception&) {
      failure = std::current_exception();
      if (device_ != nullptr) device_->abandon();
    }
    pen.unclip();
  }
  draw_marks(pen, scene);
  if (panes.empty()) {
    pen.text(fonts.regular, {scene.width / 2.0, scene.height / 2.0}, {0.5, 0.5},
             ink(scene.palette->quiet), board.placeholder);
  }
  draw_scoreboard(pen, scene, board);
  parts_->hud.end_frame();
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_BLEND);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace warplight::render
