#include "compute/core/drawing/coverage.hpp"
#include "render/hud/hud.hpp"

namespace warplight::render {
namespace {

void draw_stroke(const Pen& pen, const Pane& pane, const Sketch& sketch,
                 const std::vector<ImVec2>& path) {
  const auto radius =
      static_cast<float>(std::max(sketch.mark.radius / pane.window.step, pen.px(1)));
  const ImU32 colour = ink(sketch.colour, sketch.opacity);
  // What can be seen through must not overlap itself at every joint.
  if (sketch.opacity < 1 && path.size() > 1)
    return pen.list.AddPolyline(path.data(), static_cast<int>(path.size()), colour, 0, 2 * radius);
  for (const auto& [shade, width] :
       {std::pair{ink(0, 0.6 * sketch.opacity), radius + 1}, {colour, radius}}) {
    for (std::size_t i = 0; i < path.size(); ++i) {
      pen.list.AddCircleFilled(path[i], width, shade);
      if (i > 0)
        pen.list.AddLine({path[i - 1].x - 0.5F, path[i - 1].y - 0.5F},
                         {path[i].x - 0.5F, path[i].y - 0.5F}, shade, 2 * width);
    }
  }
}

/// Row by row of the screen, which suits any outline.
void fill(const Pen& pen, const Pane& pane, const std::vector<ImVec2>& outline, ImU32 colour) {
  Mark on_screen{.form = Mark::Form::polygon};
  for (const ImVec2& at : outline) on_screen.points.push_back({at.x, at.y});
  for (const RowSpan& span :
       spans_of(on_screen, pane.box.x + pane.box.width, pane.box.y + pane.box.height))
    pen.list.AddRectFilled(vec({1.0 * span.first, 1.0 * span.y}),
                           vec({1.0 * span.end, span.y + 1.0}), colour);
}

void draw_frame(const Pen& pen, const Pane& pane, const std::vector<ImVec2>& corners) {
  // With the pane's own corners added, what is inside the frame is outside the polygon.
  std::vector<ImVec2> around = corners;
  const auto right = static_cast<float>(pane.box.x + pane.box.width);
  const auto bottom = static_cast<float>(pane.box.y + pane.box.height);
  around.insert(around.end(),
                {corners[0], {-1, -1}, {right, -1}, {right, bottom}, {-1, bottom}, {-1, -1}});
  fill(pen, pane, around, ink(0, 0.5));
  const auto between = [&](std::size_t from, std::size_t to, float share) {
    return ImVec2(std::lerp(corners[from].x, corners[to].x, share),
                  std::lerp(corners[from].y, corners[to].y, share));
  };
  for (const float third : {1 / 3.0F, 2 / 3.0F}) {
    pen.list.AddLine(between(0, 1, third), between(3, 2, third), ink(0xFFFFFF, 0.35));
    pen.list.AddLine(between(0, 3, third), between(1, 2, third), ink(0xFFFFFF, 0.35));
  }
}

}  // namespace

void draw_sketch(const Pen& pen, const Pane& pane, const Sketch& sketch) {
  std::vector<ImVec2> path;
  for (const Vertex& at : outline_of(sketch.mark))
    path.push_back(vec(pane.to_screen({at.x, at.y})));
  if (path.empty()) return;
  if (!sketch.mark.is_filled()) return draw_stroke(pen, pane, sketch, path);
  if (sketch.is_frame) draw_frame(pen, pane, path);
  if (sketch.mark.value != 0) fill(pen, pane, path, ink(sketch.colour, sketch.opacity));
  const auto count = static_cast<int>(path.size());
  for (const auto& [colour, width] : {std::pair{ink(0, 0.55), 3.0}, {ink(sketch.colour), 1.4}})
    pen.list.AddPolyline(path.data(), count, colour, ImDrawFlags_Closed,
                         static_cast<float>(width * pen.scale));
  for (int i = 0; (sketch.is_frame || sketch.has_handles) && i < count; ++i) {
    const auto radius = static_cast<float>(pen.px(sketch.is_frame ? 6 : 3));
    pen.list.AddCircleFilled(path[i], radius + 1, ink(0, 0.55));
    pen.list.AddCircleFilled(path[i], radius, ink(sketch.colour));
  }
}

}  // namespace warplight::render
