#include "render/hud/hud.hpp"
#include "render/hud/pen_painter.hpp"

namespace warplight::render {
namespace {

void draw_wipe_handle(const Pen& pen, const Box& right) {
  const double x = right.x;
  pen.stroke({x, 1.0 * right.y}, {x, 1.0 * right.y + right.height}, 0xFFFFFF);
  const double y = right.y + right.height / 2.0;
  pen.list.AddCircleFilled(vec({x, y}), static_cast<float>(pen.px(14)), ink(0xFFFFFF));
  pen.list.AddCircle(vec({x, y}), static_cast<float>(pen.px(14)), ink(0, 0.4));
  for (const double side : {-1.0, 1.0}) {
    pen.list.AddTriangleFilled(vec({x + side * pen.px(3), y - side * pen.px(5)}),
                               vec({x + side * pen.px(9), y}),
                               vec({x + side * pen.px(3), y + side * pen.px(5)}), ink(0x303640));
  }
}

void draw_measurements(const Pen& pen, const Scene& scene, const Pane& pane) {
  const Colour colour = kDarkPalette.transfer;
  if (const auto& region = scene.region) {
    pen.outline(pane.to_screen({1.0 * region->x, 1.0 * region->y}),
                pane.to_screen({1.0 * region->x + region->width, 1.0 * region->y + region->height}),
                colour);
  }
  if (const auto& shape = scene.shape)
    draw_sketch(pen, pane, {*shape, colour, 1, shape->form == Mark::Form::polygon});
  if (const auto& box = scene.highlight) {
    const Point first = pane.to_screen({1.0 * box->x, 1.0 * box->y});
    const Point last = pane.to_screen({1.0 * box->x + box->width, 1.0 * box->y + box->height});
    const double gap = pen.px(4);
    pen.outline({first.x - gap, first.y - gap}, {last.x + gap, last.y + gap}, 0xFFFFFF);
  }
  for (const Sketch& sketch : scene.sketches) draw_sketch(pen, pane, sketch);
  if (const auto& line = scene.line) {
    pen.stroke(pane.to_screen(line->first), pane.to_screen(line->second), colour);
    pen.list.AddCircleFilled(vec(pane.to_screen(line->first)), static_cast<float>(pen.px(4)),
                             ink(colour));
  }
  if (const auto& probe = scene.probe) {
    const Point centre = pane.to_screen({probe->x + 0.5, probe->y + 0.5});
    const double reach = std::max(0.5 / pane.window.step, pen.px(5));
    pen.outline({centre.x - reach, centre.y - reach}, {centre.x + reach, centre.y + reach}, colour);
  }
}

}  // namespace

void draw_keyboard_marks(const Pen& pen, const Scene& scene) {
  if (scene.shows_focus) {
    const double inset = pen.px(2) / 2;
    pen.list.AddRect(vec({inset, inset}), vec({scene.width - inset, scene.height - inset}),
                     ink(pen.palette.accent), 0, 0, static_cast<float>(pen.px(2)));
  }
  const std::optional<Point>& at = scene.key_pointer;
  if (!at) return;
  for (const Point& way : {Point{1, 0}, Point{-1, 0}, Point{0, 1}, Point{0, -1}}) {
    pen.stroke({at->x + way.x * pen.px(4), at->y + way.y * pen.px(4)},
               {at->x + way.x * pen.px(14), at->y + way.y * pen.px(14)}, 0xFFFFFF);
  }
}

void draw_marks(const Pen& pen, const Scene& scene) {
  const std::vector<Pane> panes = scene.panes();
  if (panes.empty()) return;
  pen.clip_to(panes.back().box);
  if (scene.main.picture->has_own_cells()) draw_measurements(pen, scene, panes.back());
  pen.unclip();
  if (panes.size() == 2 && scene.arrangement == Arrangement::wipe) {
    draw_wipe_handle(pen, panes.back().visible);
  }
  for (const Pane& pane : panes) {
    const Box& footer = pane.footer;
    PenPainter painter(pen, pen.fonts.small);
    if (pane.subject->caption.empty() || footer.width < pen.px(50)) continue;
    painter.text({footer.x + pen.px(10), footer.y + footer.height / 2.0}, {0, 0.5}, {},
                 painter.elided(pane.subject->caption, footer.width - pen.px(20)));
  }
}

}  // namespace warplight::render
