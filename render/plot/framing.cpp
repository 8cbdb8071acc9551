#include "render/plot/framing.hpp"

namespace warplight::render {

Projection projection_of(const Pane& pane, double scale) {
  const Plot& plot = *pane.subject->picture->plot;
  const auto px = [&](double logical) { return static_cast<int>(std::lround(logical * scale)); };
  const int width = pane.box.width;
  const int height = pane.box.height;
  const bool has_axes = plot.form == Plot::Form::scatter;
  Projection projection = has_axes ? Projection{.first_x = px(76),
                                                .first_y = px(28),
                                                .end_x = width - px(20),
                                                .end_y = height - px(50)}
                                   : Projection{.end_x = width, .end_y = height};
  const double frame_width = std::max(projection.end_x - projection.first_x, 8);
  const double frame_height = std::max(projection.end_y - projection.first_y, 8);
  const double across = 0.92 * (has_axes ? frame_width : std::min(frame_width, frame_height));
  const double up = has_axes ? 0.92 * frame_height : across;
  const Window& window = pane.window;
  projection.left = static_cast<float>(
      (projection.first_x + (frame_width - across) / 2 - window.left) / window.step);
  projection.bottom =
      static_cast<float>((projection.first_y + (frame_height + up) / 2 - window.top) / window.step);
  projection.across = static_cast<float>(across / window.step);
  projection.up = static_cast<float>(up / window.step);

  // Dots grow with the room that each has, and so as the view zooms in.
  const double spacing = std::sqrt(across * up / plot.count) / window.step;
  const double radius = std::min(0.5 * std::sqrt(spacing * scale), (has_axes ? 4 : 6.5) * scale);
  projection.radius = radius >= 0.7 ? static_cast<float>(radius) : 0;
  return projection;
}

Point values_at(const Plot& plot, const Projection& projection, Point in_box) {
  return {std::lerp(plot.x.range.low, plot.x.range.high,
                    (in_box.x - projection.left) / projection.across),
          std::lerp(plot.y.range.low, plot.y.range.high,
                    (projection.bottom - in_box.y) / projection.up)};
}

}  // namespace warplight::render
