#include "render/subject_view.hpp"

#include <fmt/core.h>

#include "render/hud/hud.hpp"
#include "render/plot/framing.hpp"

namespace warplight::render {

void SubjectView::draw(const Tools& tools, const Pane& pane, const DisplaySettings& look,
                       Shading shading, bool is_annotated) {
  const auto& [pen, painter, device, status] = tools;
  const Picture& picture = *pane.subject->picture;
  if (!pane.subject->underlay) underlay_.reset();
  if (!pane.subject->doubt) doubt_.reset();
  if (picture.is_vector() || (picture.plot && picture.plot->form == Plot::Form::bars)) {
    status.route = !picture.is_on_gpu()      ? Route::cpu
                   : status.obstacle.empty() ? Route::interop
                                             : Route::copy;
    return picture.plot ? draw_bars(pen, pane) : draw_curve(pen, pane, look, device);
  }
  if (picture.plot) {
    const Projection projection = projection_of(pane, pen.scale);
    layer_.show(picture, shading, pane.window, device, status, projection);
    painter.paint(pane, shading, 1);
    return draw_plot_marks(pen, pane, projection);
  }
  const double gain = std::exp2(look.exposure);
  if (const PicturePointer& below = pane.subject->underlay) {
    const Shading shading_below = shading_of(*below, look);
    if (!underlay_) underlay_.emplace();
    underlay_->show(*below, shading_below, pane.window, device, status);
    painter.paint(pane, shading_below, gain);
  }
  if (const std::optional<Preview>& preview = pane.subject->preview) {
    Window window = pane.window;
    window.left = (window.left - preview->cells.x) / preview->shrink;
    window.top = (window.top - preview->cells.y) / preview->shrink;
    window.step /= preview->shrink;
    layer_.show(*preview->picture, shading, window, device, status);
    painter.paint(pane, shading, gain);
    return draw_legend_text(pen, room_for_legend(pen, pane),
                            preview->shrink > 1
                                ? fmt::format("A preview at 1/{} of the size", preview->shrink)
                                : "The part in view; the rest follows");
  }
  layer_.show(picture, shading, pane.window, device, status);
  // Counts have no sign, whatever the entries have.
  if (layer_.density() && look.colour_map == ColourMap::automatic)
    shading.colour_map = ColourMap::viridis;
  Shading painted = shading;
  if (pane.subject->underlay && shading.style == Style::mapped) painted.style = Style::tinted;
  painter.paint(pane, painted, gain);
  if (const PicturePointer& doubt = pane.subject->doubt) {
    const Shading stripes{.style = Style::doubt, .range = {0, 1}};
    if (!doubt_) doubt_.emplace();
    doubt_->show(*doubt, stripes, pane.window, device, status);
    painter.paint(pane, stripes, 1);
  }
  if (!is_annotated) return;
  pen.clip_to(pane.visible);
  if (!picture.is_rendering) draw_cell_values(pen, pane, shading, device);
  if (picture.sections) draw_sections(pen, pane);
  if (picture.sheet) draw_sheet_gaps(pen, pane);
  draw_scale_bar(pen, pane);
  if (picture.shape().kind == Kind::table) draw_column_names(pen, pane);
  pen.unclip();
  draw_legend(pen, pane, shading, gain, layer_.density());
}

}  // namespace warplight::render
