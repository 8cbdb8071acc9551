#include "render/scene.hpp"

#include "compute/core/drawing/coverage.hpp"

namespace warplight::render {
namespace {

constexpr double kClosestZoom = 512;

bool is_split(const Scene& scene) {
  return scene.other.picture && scene.arrangement == Arrangement::side_by_side;
}

/// The size of the main subject in cells. A plot has one for each pixel of its pane.
Point extent_of(const Scene& scene) {
  const Picture& picture = *scene.main.picture;
  if (!picture.plot) return {1.0 * picture.shape().cols, 1.0 * picture.shape().rows};
  const Box stage = scene.stage();
  return {is_split(scene) ? stage.width / 2.0 - 1 : stage.width, 1.0 * stage.height};
}

/// A resized copy is drawn over the same area as its original; anything else, cell for cell.
double cells_per_main_cell(const Shape& shape, const Shape& main) {
  const double across = static_cast<double>(shape.cols) / main.cols;
  const double down = static_cast<double>(shape.rows) / main.rows;
  return std::abs(across / down - 1) < 0.02 ? across : 1;
}

Pane pane_of(const Scene& scene, const Subject& subject, Box box) {
  const double ratio = subject.picture->plot ? 1
                                             : cells_per_main_cell(subject.picture->shape(),
                                                                   scene.main.picture->shape());
  const double step = ratio / scene.camera.zoom;
  // Whole screen pixels from the data's corner, so that 1:1 shows each cell unblended.
  const auto start = [&](double centre, int pixels) {
    return std::round(centre * ratio / step - pixels / 2.0) * step;
  };
  return {&subject,
          box,
          box,
          {start(scene.camera.centre.x, box.width), start(scene.camera.centre.y, box.height), step,
           box.width, box.height},
          {box.x, box.y + box.height, box.width, scene.height - box.y - box.height}};
}

}  // namespace

std::optional<Mark> Scene::marked_area() const {
  if (region) return rectangle_of(*region);
  return shape && shape->points.size() >= 3 ? shape : std::nullopt;
}

Box Scene::stage() const {
  const auto px = [&](double logical) { return static_cast<int>(std::lround(logical * scale)); };
  // In a very small window they give way.
  const int top = std::min(px(bands.top), height / 2);
  return {0, top, width - std::min(px(bands.right), width / 2),
          height - top - std::min(px(kFooterHeight), height / 4)};
}

std::vector<Pane> Scene::panes() const {
  if (!main.picture || width < 8 || height < 8) return {};
  const Box whole = stage();
  if (is_split(*this)) {
    const int half = (whole.width - 2) / 2;
    return {pane_of(*this, other, {0, whole.y, half, whole.height}),
            pane_of(*this, main, {whole.width - half, whole.y, half, whole.height})};
  }
  if (!other.picture || arrangement != Arrangement::wipe) return {pane_of(*this, main, whole)};
  std::vector<Pane> both = {pane_of(*this, other, whole), pane_of(*this, main, whole)};
  const int divide = std::min(static_cast<int>(wipe * width), whole.width);
  both[0].visible.width = both[0].footer.width = divide;
  both[1].visible.x = both[1].footer.x = divide;
  both[1].visible.width = both[1].footer.width = whole.width - divide;
  return both;
}

std::optional<Pane> Scene::pane_at(Point screen) const {
  for (const Pane& pane : panes()) {
    if (pane.visible.contains(screen)) return pane;
  }
  return std::nullopt;
}

Camera Scene::fitting_camera() const {
  if (!main.picture) return {};
  if (main.picture->plot) return {{extent_of(*this).x / 2, extent_of(*this).y / 2}, 1};
  const Shape& cells = main.picture->shape();
  const double margin = main.picture->is_rendering ? 0 : 2 * 6 * scale;
  const Box room = stage();
  const double across =
      std::max((is_split(*this) ? room.width / 2.0 : room.width) - margin, 16.0) / cells.cols;
  const double down = std::max(room.height - margin, 16.0) / cells.rows;
  // The few cells of a tiny matrix would otherwise fill the window.
  return {{cells.cols / 2.0, cells.rows / 2.0}, std::min({across, down, 110 * scale})};
}

void Scene::zoom_about(Point screen, double factor) {
  const std::optional<Pane> pane = pane_at(screen);
  if (!pane) return;
  const double zoom =
      std::clamp(camera.zoom * factor, std::min(fitting_camera().zoom / 4, 1.0), kClosestZoom);
  const double shift = 1 / camera.zoom - 1 / zoom;
  camera.centre.x += (screen.x - pane->box.x - pane->box.width / 2.0) * shift;
  camera.centre.y += (screen.y - pane->box.y - pane->box.height / 2.0) * shift;
  camera.zoom = zoom;
}

void Scene::pan(double screen_dx, double screen_dy) {
  if (!main.picture) return;
  // The data can go to the edge of the window, but not out of it.
  const auto moved = [&](double centre, double by, double cells, int pixels) {
    const double slack = 0.45 * pixels / camera.zoom;
    return std::clamp(centre - by / camera.zoom, -slack, cells + slack);
  };
  camera.centre = {moved(camera.centre.x, screen_dx, extent_of(*this).x,
                         stage().width / (is_split(*this) ? 2 : 1)),
                   moved(camera.centre.y, screen_dy, extent_of(*this).y, stage().height)};
}

}  // namespace warplight::render
