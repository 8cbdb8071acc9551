#include "render/renderer.hpp"

#include "render/hud/hud.hpp"
#include "render/hud/pen_painter.hpp"
#include "render/subject_view.hpp"

namespace warplight::render {
namespace {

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
  PanePainter painter;
  std::array<std::optional<SubjectView>, 2> views;  ///< Each holds textures, so only while shown.
  ImGuiBackend hud;
};

Renderer::Renderer(Device* device) : device_(device), parts_(std::make_unique<Parts>()) {
  if (device != nullptr) status_.obstacle = interop_obstacle(*device);
}

Renderer::~Renderer() = default;

void Renderer::draw(const Scene& scene, const Scoreboard& board) {
  parts_->painter.begin_frame(scene.width, scene.height, scene.scale, *scene.palette);

  // A pen serves one frame: ImGui empties a draw list that the frame has not asked for.
  const auto begin_frame = [&] {
    const Fonts& fonts = parts_->hud.begin_frame(scene.width, scene.height, scene.scale);
    return Pen{*ImGui::GetBackgroundDrawList(), fonts, *scene.palette, scene.scale};
  };
  // ImGui sizes a window by its last frame, and an idle program draws no next one to catch up.
  if (board.solver) {
    draw_scoreboard(begin_frame(), scene, board);
    parts_->hud.discard_frame();
  }
  const Pen pen = begin_frame();

  // An ImGui frame that has begun must end, so a failure waits until it has.
  std::exception_ptr failure;
  const std::vector<Pane> panes = scene.panes();
  for (std::size_t i = panes.size(); i < parts_->views.size(); ++i) parts_->views[i].reset();
  for (std::size_t i = 0; i < panes.size(); ++i) {
    Box with_footer = panes[i].visible;
    with_footer.height += panes[i].footer.height;
    pen.clip_to(with_footer);
    try {
      std::optional<SubjectView>& view = parts_->views.at(i);
      if (!view) view.emplace();
      view->draw({pen, parts_->painter, device_, status_}, panes[i], scene.look,
                 shading_in(scene, *panes[i].subject->picture));
    } catch (const std::exception&) {
      failure = std::current_exception();
      if (device_ != nullptr) device_->abandon();
    }
    pen.unclip();
  }
  draw_marks(pen, scene);
  if (panes.empty()) {
    PenPainter(pen, pen.fonts.regular)
        .notice({0, 0, 1.0 * scene.width, 1.0 * scene.height}, board.placeholder);
  }
  draw_keyboard_marks(pen, scene);
  draw_scoreboard(pen, scene, board);
  parts_->hud.end_frame();
  PanePainter::end_frame();
  if (failure) std::rethrow_exception(failure);
}

void Renderer::finish() {
  if (device_ != nullptr) device_->finish();
}

}  // namespace warplight::render
