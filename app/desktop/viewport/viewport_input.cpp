// What the mouse and the keys do in the viewport.

#include <QMouseEvent>

#include "app/desktop/viewport/viewport.hpp"
#include "compute/core/drawing/coverage.hpp"

namespace warplight::desktop {

using render::Point;

Point Viewport::on_screen(QPointF logical) const {
  return {logical.x() * devicePixelRatioF(), logical.y() * devicePixelRatioF()};
}

bool Viewport::is_on_wipe(Point screen) const {
  return scene_.arrangement == render::Arrangement::wipe && scene_.other.picture &&
         std::abs(screen.x - scene_.wipe * scene_.width) < 14 * scene_.scale;
}

void Viewport::drag_mark(Point screen) {
  const std::vector<render::Pane> panes = scene_.panes();
  if (panes.empty()) return;
  const Shape& shape = scene_.main.picture->shape();
  const auto cell_at = [&](Point point) {
    const Point at = panes.back().to_data(point);
    return Point{std::clamp(std::floor(at.x), 0.0, shape.cols - 1.0),
                 std::clamp(std::floor(at.y), 0.0, shape.rows - 1.0)};
  };
  const Point from = cell_at(drag_start_);
  const Point to = cell_at(screen);
  // A click without a drag takes the mark away.
  const bool is_drag = screen != drag_start_;
  if (tool_ == Tool::texels) scene_.probe = to;
  if (tool_ == Tool::line) {
    scene_.line = is_drag ? std::optional(std::pair(Point{from.x + 0.5, from.y + 0.5},
                                                    Point{to.x + 0.5, to.y + 0.5}))
                          : std::nullopt;
  }
  if (tool_ == Tool::region) {
    const Region region{static_cast<int>(std::min(from.x, to.x)),
                        static_cast<int>(std::min(from.y, to.y)),
                        static_cast<int>(std::abs(to.x - from.x)) + 1,
                        static_cast<int>(std::abs(to.y - from.y)) + 1};
    if (region_form_ == RegionForm::rectangle)
      scene_.region = is_drag ? std::optional(region) : std::nullopt;
    if (region_form_ == RegionForm::ellipse) {
      const std::vector<Vertex> corners = rectangle_of(region).points;
      scene_.shape =
          is_drag ? std::optional(ellipse_between(corners[0], corners[2])) : std::nullopt;
    }
    if (region_form_ == RegionForm::polygon) drag_corner(screen, drag_ == Drag::none);
  }
  surface_->request_frame();
  Q_EMIT marks_changed();
}

// A press takes hold of a corner that is near, or else adds one.
void Viewport::drag_corner(Point screen, bool is_press) {
  const render::Pane pane = scene_.panes().back();
  std::vector<Vertex>& corners =
      (scene_.shape ? *scene_.shape : scene_.shape.emplace(Mark{Mark::Form::polygon})).points;
  const auto is_near = [&](const Vertex& corner) {
    const Point at = pane.to_screen({corner.x, corner.y});
    return std::hypot(at.x - screen.x, at.y - screen.y) < 7 * scene_.scale;
  };
  if (is_press) corner_ = std::ranges::find_if(corners, is_near) - corners.begin();
  corners.resize(std::max(corners.size(), corner_ + 1));
  const Point at = pane.to_data(screen);
  corners[corner_] = {at.x, at.y};
}

void Viewport::point(Pointing::Phase phase) {
  const std::vector<render::Pane> panes = scene_.panes();
  if (tool_ != Tool::draw || panes.empty()) return;
  const Point screen = pointer_.value_or(Point{});
  Q_EMIT pointed({phase, panes.back().to_data({screen.x + 0.5, screen.y + 0.5})});
}

void Viewport::release() {
  const Drag ended = std::exchange(drag_, Drag::none);
  if (ended == Drag::draw) point(Pointing::Phase::release);
  const std::optional<render::Pane> pane = scene_.pane_at(drag_start_);
  const Point end = pointer_.value_or(drag_start_);
  if (ended == Drag::pan && pane &&
      std::hypot(end.x - drag_start_.x, end.y - drag_start_.y) < 3 * scene_.scale)
    Q_EMIT clicked(pane->to_data({drag_start_.x + 0.5, drag_start_.y + 0.5}));
}

void Viewport::drag_cross(Point screen) {
  const std::optional<render::Pane> pane = scene_.pane_at(screen);
  if (!pane || !pane->subject->picture->sections) return;
  const render::Picture& picture = *pane->subject->picture;
  const Point at = pane->to_data(screen);
  if (at.x < 0 || at.y < 0 || at.x >= picture.shape().cols || at.y >= picture.shape().rows) return;
  const auto voxel = picture.sections->voxel_at(static_cast<int>(at.x), static_cast<int>(at.y));
  if (voxel.z >= 0) Q_EMIT crossed(voxel);
}

void Viewport::press(Point screen, bool is_left) {
  if (drag_ != Drag::none) release();
  pointer_ = drag_start_ = screen;
  const render::Picture* picture = is_left ? scene_.main.picture.get() : nullptr;
  Drag begun = picture == nullptr                               ? Drag::pan
               : tool_ == Tool::draw                            ? Drag::draw
               : picture->sections                              ? Drag::cross
               : picture->has_own_cells() && tool_ != Tool::pan ? Drag::mark
                                                                : Drag::pan;
  // The keyboard's pointer starts on the wipe, which has keys of its own.
  if (is_left && !scene_.key_pointer && is_on_wipe(screen)) begun = Drag::wipe;
  if (begun == Drag::mark) drag_mark(screen);
  drag_ = begun;
  if (drag_ == Drag::draw) point(Pointing::Phase::press);
  if (drag_ == Drag::cross) drag_cross(screen);
}

void Viewport::move_pointer(Point screen) {
  const Point before = std::exchange(pointer_, screen).value_or(screen);
  if (drag_ == Drag::pan && shows_rendering()) {
    const double degrees = 0.4 / scene_.scale;
    return Q_EMIT turned((before.x - screen.x) * degrees, (screen.y - before.y) * degrees, 1);
  }
  if (drag_ == Drag::cross) drag_cross(screen);
  if (drag_ == Drag::pan)
    return move_camera([&] { scene_.pan(screen.x - before.x, screen.y - before.y); });
  if (drag_ == Drag::wipe) set_wipe(screen.x / scene_.width);
  if (drag_ == Drag::mark) drag_mark(screen);
  point(drag_ == Drag::draw ? Pointing::Phase::drag : Pointing::Phase::hover);
  Q_EMIT view_changed();
}

void Viewport::mousePressEvent(QMouseEvent* event) {
  drop_key_pointer();
  if (std::exchange(scene_.shows_focus, false)) surface_->request_frame();
  press(on_screen(event->position()), event->button() == Qt::LeftButton);
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
  if (scene_.key_pointer) return;
  const Point now = on_screen(event->position());
  if (drag_ == Drag::none)
    setCursor(is_on_wipe(now)      ? Qt::SplitHCursor
              : tool_ == Tool::pan ? Qt::ArrowCursor
                                   : Qt::CrossCursor);
  move_pointer(now);
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
  if (drag_ == Drag::draw) pointer_ = on_screen(event->position());
  release();
}

void Viewport::mouseDoubleClickEvent(QMouseEvent* event) {
  if (tool_ != Tool::pan) return mousePressEvent(event);
  if (!is_fitting_ || shows_rendering()) return set_camera(std::nullopt);
  move_camera([&] {
    scene_.zoom_about(on_screen(event->position()), std::max(1 / scene_.camera.zoom, 2.0));
  });
}

void Viewport::wheelEvent(QWheelEvent* event) {
  constexpr double kPerNotch = 1.25;
  const QPoint turn = event->angleDelta();
  // Some desktops turn the wheel sideways while a key is held.
  if (const bool through_time = event->modifiers().testFlag(Qt::ShiftModifier);
      through_time || event->modifiers().testFlag(Qt::ControlModifier)) {
    if (scene_.main.picture && (scene_.main.picture->of_stack || shows_rendering()) &&
        !turn.isNull())
      return Q_EMIT scrolled(through_time ? Dimension::t : Dimension::z,
                             turn.x() + turn.y() > 0 ? 1 : -1);
  }
  if (shows_rendering()) return zoom_by(std::pow(kPerNotch, turn.y() / 120.0));
  drop_key_pointer();
  pointer_ = on_screen(event->position());
  move_camera(
      [&] { scene_.zoom_about(*pointer_, std::pow(kPerNotch, event->angleDelta().y() / 120.0)); });
}

void Viewport::leaveEvent(QEvent* /*event*/) {
  if (drag_ != Drag::none) return;
  pointer_ = scene_.key_pointer;
  if (!pointer_) point(Pointing::Phase::leave);
  Q_EMIT view_changed();
}

bool Viewport::drop_key_pointer() {
  if (!std::exchange(scene_.key_pointer, std::nullopt)) return false;
  if (drag_ == Drag::draw) release();
  pointer_.reset();
  drag_ = Drag::none;
  point(Pointing::Phase::leave);
  surface_->request_frame();
  Q_EMIT view_changed();
  return true;
}

void Viewport::press_key_pointer() {
  if (scene_.panes().empty()) return;
  if (!scene_.key_pointer) {
    const render::Box box = scene_.panes().back().box;
    scene_.key_pointer = {box.x + std::floor(box.width / 2.0),
                          box.y + std::floor(box.height / 2.0)};
    move_key_pointer(0, 0);
  } else if (drag_ == Drag::none) {
    press(*scene_.key_pointer, true);
  } else {
    release();
  }
}

void Viewport::move_key_pointer(double dx, double dy) {
  // Once cells are larger than its stride, it goes from one to the next.
  const bool has_cells = scene_.main.picture && !scene_.main.picture->plot;
  const double stride = std::max(12 * scene_.scale, has_cells ? scene_.camera.zoom : 0);
  Point& at = *scene_.key_pointer;
  at = {std::clamp(at.x + dx * stride, 0.0, scene_.width - 1.0),
        std::clamp(at.y + dy * stride, 1.0 * scene_.stage().y,
                   scene_.stage().y + scene_.stage().height - 1.0)};
  move_pointer(at);
  surface_->request_frame();
}

void Viewport::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key == Qt::Key_Space) return press_key_pointer();
  if (key == Qt::Key_Comma || key == Qt::Key_Period)
    return Q_EMIT scrolled(Dimension::z, key == Qt::Key_Comma ? -1 : 1);
  if (key == Qt::Key_Less || key == Qt::Key_Greater)
    return Q_EMIT scrolled(Dimension::t, key == Qt::Key_Less ? -1 : 1);
  const double dx = key == Qt::Key_Right ? 1 : key == Qt::Key_Left ? -1 : 0;
  const double dy = key == Qt::Key_Down ? 1 : key == Qt::Key_Up ? -1 : 0;
  if (dx == 0 && dy == 0) return QWidget::keyPressEvent(event);
  if (event->modifiers().testFlag(Qt::ShiftModifier)) return set_wipe(scene_.wipe + dx / 25);
  if (scene_.key_pointer) return move_key_pointer(dx, dy);
  if (shows_rendering()) return Q_EMIT turned(-10 * dx, 10 * dy, 1);
  move_camera([&] { scene_.pan(-dx * 60 * scene_.scale, -dy * 60 * scene_.scale); });
}

void Viewport::focusInEvent(QFocusEvent* event) {
  scene_.shows_focus =
      event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason;
  if (scene_.shows_focus) surface_->request_frame();
}

void Viewport::focusOutEvent(QFocusEvent* /*event*/) {
  drop_key_pointer();
  if (std::exchange(scene_.shows_focus, false)) surface_->request_frame();
}

}  // namespace warplight::desktop
