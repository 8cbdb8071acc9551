#include "app/desktop/window/viewport.hpp"

#include <QMouseEvent>
#include <QPainter>

#include "app/desktop/widgets/theme.hpp"
#include "compute/core/error.hpp"
#include "render/axis.hpp"
#include "render/plot/framing.hpp"

namespace warplight::desktop {

using render::Point;

Viewport::Viewport(Device* device)
    : device_(device),
      surface_(
          new GlSurface(*this, {.draw = [this] { draw(); },
                                .release = [this] { renderer_.reset(); },
                                .swapped = [this] { Q_EMIT shown(painted_number_); },
                                .failed =
                                    [this] {
                                      report("the picture cannot be drawn: OpenGL gave no context");
                                      Q_EMIT shown(frame_number_);
                                    }})) {
  setObjectName("viewport");
  setAccessibleName("Picture");
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(240, 140);
}

Viewport::~Viewport() { surface_->release_context(); }

void Viewport::report(const std::string& problem) {
  if (std::exchange(problem_, problem) == problem || problem.empty()) return;
  QMetaObject::invokeMethod(
      this, [this, problem] { Q_EMIT failed(problem); }, Qt::QueuedConnection);
}

void Viewport::follow_size() {
  const QSize wanted = size() * devicePixelRatioF();
  if (wanted == QSize(scene_.width, scene_.height) && scene_.scale == devicePixelRatioF()) return;
  scene_.width = wanted.width();
  scene_.height = wanted.height();
  scene_.scale = devicePixelRatioF();
  if (is_fitting_) scene_.camera = scene_.fitting_camera();
  Q_EMIT view_changed();
}

void Viewport::resizeEvent(QResizeEvent* /*event*/) {
  follow_size();
  surface_->request_frame();
}

void Viewport::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), colour_of(theme().canvas));
  painter.drawImage(rect(), stand_in_);
  // Qt repaints every widget for a new theme or scale factor.
  if (scene_.palette != &theme() || scene_.scale != devicePixelRatioF()) surface_->request_frame();
}

QImage Viewport::pixels() { return surface_->grab(size() * devicePixelRatioF()); }

QImage Viewport::screenshot() {
  if (isVisible()) stand_in_ = pixels();
  QImage whole = window()->grab().toImage();
  stand_in_ = {};
  return whole;
}

void Viewport::draw() {
  follow_size();
  painted_number_ = frame_number_;
  scene_.palette = &theme();
  try {
    if (!renderer_) renderer_ = std::make_unique<render::Renderer>(device_);
    renderer_->draw(scene_, board_);
    report({});
  } catch (const std::exception& error) {
    report(fmt::format("the picture cannot be drawn: {}", error.what()));
  }
}

void Viewport::set_frame(const Frame& frame, bool is_latest) {
  const render::PicturePointer old = scene_.main.picture;
  scene_.main = frame.main;
  scene_.other = frame.other;
  scene_.arrangement = frame.order.comparison.arrangement;
  frame_number_ = frame.number;
  // A view of one size means nothing on another, but stays put through a folder of equal images.
  const bool keeps_camera = keeps_camera_;
  keeps_camera_ = keeps_camera_ && !is_latest;
  if (old && frame.main.picture && !keeps_camera) {
    const Shape& shape = frame.main.picture->shape();
    const auto axes_of = [](const render::Picture& picture) {
      return picture.plot ? picture.plot->x.name + '\n' + picture.plot->y.name : "";
    };
    is_fitting_ = is_fitting_ || shape.rows != old->shape().rows ||
                  shape.cols != old->shape().cols || axes_of(*old) != axes_of(*frame.main.picture);
  }
  if (is_fitting_) scene_.camera = scene_.fitting_camera();
  surface_->request_frame();
}

void Viewport::set_scoreboard(render::Scoreboard board) {
  board_ = std::move(board);
  surface_->request_frame();
}

void Viewport::set_look(const render::Look& look) {
  scene_.look = look;
  surface_->request_frame();
}

void Viewport::set_wipe(double wipe) {
  scene_.wipe = std::clamp(wipe, 0.02, 0.98);
  surface_->request_frame();
}

void Viewport::set_tool(Tool tool) {
  tool_ = tool;
  setCursor(tool == Tool::pan ? Qt::ArrowCursor : Qt::CrossCursor);
}

void Viewport::clear_marks() {
  scene_.region.reset();
  scene_.line.reset();
  scene_.probe.reset();
  surface_->request_frame();
  Q_EMIT marks_changed();
}

void Viewport::move_camera(const std::function<void()>& change) {
  is_fitting_ = false;
  change();
  surface_->request_frame();
  Q_EMIT view_changed();
}

void Viewport::set_camera(const std::optional<render::Camera>& camera, bool for_next_frame) {
  keeps_camera_ = for_next_frame;
  move_camera([&] { scene_.camera = camera.value_or(scene_.fitting_camera()); });
  is_fitting_ = !camera;
}

void Viewport::zoom_by(double factor) {
  const std::vector<render::Pane> panes = scene_.panes();
  if (panes.empty()) return;
  const render::Box& box = panes.back().box;
  move_camera([&] { scene_.zoom_about({box.x + box.width / 2.0, box.height / 2.0}, factor); });
}

std::string Viewport::reading() const {
  const std::optional<render::Pane> pane = pointer_ ? scene_.pane_at(*pointer_) : std::nullopt;
  if (!pane || pane->subject->picture->is_vector()) return {};
  const render::Picture& picture = *pane->subject->picture;
  if (const auto& plot = picture.plot) {
    if (plot->form != render::Plot::Form::scatter) return {};
    const Point values = render::values_at(*plot, render::projection_of(*pane, scene_.scale),
                                           {pointer_->x - pane->box.x, pointer_->y - pane->box.y});
    return render::short_number(values.x, 5) + ", " + render::short_number(values.y, 5);
  }
  const Shape& shape = picture.shape();
  const Point at = pane->to_data({pointer_->x + 0.5, pointer_->y + 0.5});
  if (at.x < 0 || at.y < 0 || at.x >= shape.cols || at.y >= shape.rows) return {};
  const auto x = static_cast<int>(at.x);
  const auto y = static_cast<int>(at.y);
  std::string text = shape.kind == Kind::image ? fmt::format("x {}, y {}:", x, y)
                                               : fmt::format("row {}, column {}:", y, x);
  try {
    const render::Reading reading =
        render::read_cells(picture.data(), {at.x, at.y}, device_).front();
    for (const std::string& part :
         render::reading_text(shape, reading, shape.dtype == DType::f64 ? 12 : 7))
      text += "  " + part;
  } catch (const Error&) {
    return {};  // Drawing meets the same fault, and reports it.
  }
  return text;
}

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
    const render::Region region{static_cast<int>(std::min(from.x, to.x)),
                                static_cast<int>(std::min(from.y, to.y)),
                                static_cast<int>(std::abs(to.x - from.x)) + 1,
                                static_cast<int>(std::abs(to.y - from.y)) + 1};
    scene_.region = is_drag ? std::optional(region) : std::nullopt;
  }
  surface_->request_frame();
  Q_EMIT marks_changed();
}

void Viewport::mousePressEvent(QMouseEvent* event) {
  pointer_ = drag_start_ = on_screen(event->position());
  const bool left = event->button() == Qt::LeftButton;
  const bool has_cells = scene_.main.picture && !scene_.main.picture->plot;
  drag_ = left && is_on_wipe(drag_start_)           ? Drag::wipe
          : left && has_cells && tool_ != Tool::pan ? Drag::mark
                                                    : Drag::pan;
  if (drag_ == Drag::mark) drag_mark(drag_start_);
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
  const Point now = on_screen(event->position());
  const Point before = std::exchange(pointer_, now).value_or(now);
  if (drag_ == Drag::pan)
    return move_camera([&] { scene_.pan(now.x - before.x, now.y - before.y); });
  if (drag_ == Drag::wipe) set_wipe(now.x / scene_.width);
  if (drag_ == Drag::mark) drag_mark(now);
  if (drag_ == Drag::none)
    setCursor(is_on_wipe(now)      ? Qt::SplitHCursor
              : tool_ == Tool::pan ? Qt::ArrowCursor
                                   : Qt::CrossCursor);
  Q_EMIT view_changed();
}

void Viewport::mouseReleaseEvent(QMouseEvent* /*event*/) { drag_ = Drag::none; }

void Viewport::mouseDoubleClickEvent(QMouseEvent* event) {
  if (tool_ != Tool::pan) return mousePressEvent(event);
  if (!is_fitting_) return set_camera(std::nullopt);
  move_camera([&] {
    scene_.zoom_about(on_screen(event->position()), std::max(1 / scene_.camera.zoom, 2.0));
  });
}

void Viewport::wheelEvent(QWheelEvent* event) {
  constexpr double kPerNotch = 1.25;
  pointer_ = on_screen(event->position());
  move_camera(
      [&] { scene_.zoom_about(*pointer_, std::pow(kPerNotch, event->angleDelta().y() / 120.0)); });
}

void Viewport::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const double dx = key == Qt::Key_Left ? 1 : key == Qt::Key_Right ? -1 : 0;
  const double dy = key == Qt::Key_Up ? 1 : key == Qt::Key_Down ? -1 : 0;
  if (dx == 0 && dy == 0) return QWidget::keyPressEvent(event);
  if (event->modifiers().testFlag(Qt::ShiftModifier)) return set_wipe(scene_.wipe - dx / 25);
  move_camera([&] { scene_.pan(dx * 60 * scene_.scale, dy * 60 * scene_.scale); });
}

void Viewport::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  Q_EMIT view_changed();
}

}  // namespace warplight::desktop
