#include "app/desktop/viewport/viewport.hpp"

#include <QPainter>

#include "app/desktop/widgets/theme.hpp"
#include "compute/core/error.hpp"
#include "render/plot/framing.hpp"
#include "render/plot/ticks.hpp"

namespace warplight::desktop {

using render::Point;

Viewport::Viewport(Device* device)
    : device_(device),
      surface_(
          new GlSurface(*this, {.draw = [this] { draw(); },
                                .release = [this] { renderer_.reset(); },
                                .swapped =
                                    [this] {
                                      finish_drawing();
                                      Q_EMIT shown(painted_number_);
                                    },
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
  // A tool's own bar takes room from the picture, and the keyboard's pointer stays on its cell.
  std::optional<render::Point> cell;
  if (scene_.key_pointer && !scene_.panes().empty())
    cell = scene_.panes().back().to_data(*scene_.key_pointer);
  scene_.width = wanted.width();
  scene_.height = wanted.height();
  scene_.scale = devicePixelRatioF();
  if (is_fitting_) scene_.camera = scene_.fitting_camera();
  if (cell && drag_ == Drag::none) {
    scene_.key_pointer = scene_.panes().back().to_screen(*cell);
    move_key_pointer(0, 0);
  } else {
    drop_key_pointer();
  }
  Q_EMIT view_changed();
  Q_EMIT resized();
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
  if (scene_.palette != &theme() || scene_.scale != devicePixelRatioF() || !surface_->isExposed())
    surface_->request_frame();
}

QImage Viewport::pixels() {
  QImage drawn = surface_->grab(size() * devicePixelRatioF());
  finish_drawing();
  return drawn;
}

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

void Viewport::finish_drawing() {
  try {
    if (renderer_) renderer_->finish();
  } catch (const Error& error) {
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
  is_fitting_ = is_fitting_ || shows_rendering();
  if (is_fitting_) scene_.camera = scene_.fitting_camera();
  surface_->request_frame();
}

void Viewport::set_preview(std::optional<render::Preview> preview) {
  scene_.main.preview = std::move(preview);
  surface_->request_frame();
}

QSize Viewport::stage_size() const { return {scene_.stage().width, scene_.stage().height}; }

Sight Viewport::sight() const {
  const std::vector<render::Pane> panes = scene_.panes();
  if (panes.size() != 1) return {};
  const render::Window& window = panes[0].window;
  const auto cell = [](double at) {
    return static_cast<int>(std::clamp(std::floor(at), -1e9, 1e9));
  };
  return {{cell(window.left), cell(window.top), cell(window.width * window.step + 2),
           cell(window.height * window.step + 2)},
          window.step};
}

void Viewport::set_scoreboard(render::Scoreboard board) {
  board_ = std::move(board);
  if (std::exchange(scene_.bands, render::bands_for(board_)) != render::bands_for(board_)) {
    if (is_fitting_) scene_.camera = scene_.fitting_camera();
    Q_EMIT view_changed();
    Q_EMIT resized();
  }
  surface_->request_frame();
}

void Viewport::set_look(const render::DisplaySettings& look) {
  scene_.look = look;
  surface_->request_frame();
}

void Viewport::set_wipe(double wipe) {
  scene_.wipe = std::clamp(wipe, 0.02, 0.98);
  surface_->request_frame();
}

void Viewport::set_tool(Tool tool) {
  tool_ = tool;
  drag_ = Drag::none;
  setCursor(tool == Tool::pan ? Qt::ArrowCursor : Qt::CrossCursor);
}

void Viewport::set_region_form(RegionForm form) {
  if (std::exchange(region_form_, form) != form) clear_marks();
}

void Viewport::set_sketches(std::vector<render::Sketch> sketches) {
  if (sketches == scene_.sketches) return;
  scene_.sketches = std::move(sketches);
  surface_->request_frame();
}

void Viewport::set_highlight(const std::optional<Region>& box) {
  if (std::exchange(scene_.highlight, box) != box) surface_->request_frame();
}

void Viewport::bring_into_view(Point cell) {
  const std::vector<render::Pane> panes = scene_.panes();
  if (panes.empty() || is_fitting_) return;
  const render::Box& box = panes.back().visible;
  const render::Box middle{box.x + box.width / 8, box.y + box.height / 8, box.width * 3 / 4,
                           box.height * 3 / 4};
  if (!middle.contains(panes.back().to_screen(cell)))
    move_camera([&] { scene_.camera.centre = cell; });
}

void Viewport::clear_marks() {
  scene_.region.reset();
  scene_.line.reset();
  scene_.probe.reset();
  scene_.shape.reset();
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
  if (shows_rendering() && !for_next_frame) return Q_EMIT turn_reset();
  keeps_camera_ = for_next_frame;
  move_camera([&] { scene_.camera = camera.value_or(scene_.fitting_camera()); });
  is_fitting_ = !camera;
}

void Viewport::zoom_by(double factor) {
  if (shows_rendering()) return Q_EMIT turned(0, 0, factor);
  const std::vector<render::Pane> panes = scene_.panes();
  if (panes.empty()) return;
  const render::Box& box = panes.back().box;
  const Point about =
      scene_.key_pointer.value_or(Point{box.x + box.width / 2.0, box.y + box.height / 2.0});
  move_camera([&] { scene_.zoom_about(about, factor); });
}

std::string Viewport::reading() const {
  const std::optional<render::Pane> pane = pointer_ ? scene_.pane_at(*pointer_) : std::nullopt;
  if (!pane || pane->subject->picture->is_vector() || shows_rendering()) return {};
  const render::Picture& picture = *pane->subject->picture;
  if (const auto& plot = picture.plot) {
    if (plot->form != render::Plot::Form::scatter) return {};
    const Point values = render::values_at(*plot, render::projection_of(*pane, scene_.scale),
                                           {pointer_->x - pane->box.x, pointer_->y - pane->box.y});
    return render::place_text(plot->x, values.x) + ", " + render::place_text(plot->y, values.y);
  }
  const Shape& shape = picture.shape();
  const Point at = pane->to_data({pointer_->x + 0.5, pointer_->y + 0.5});
  if (at.x < 0 || at.y < 0 || at.x >= shape.cols || at.y >= shape.rows) return {};
  const auto x = static_cast<int>(at.x);
  const auto y = static_cast<int>(at.y);
  std::string text = shape.kind == Kind::image || picture.of_stack
                         ? fmt::format("x {}, y {}:", x, y)
                         : fmt::format("row {}, column {}:", y, x);
  if (picture.sections) {
    const render::Sections::Voxel voxel = picture.sections->voxel_at(x, y);
    if (voxel.z < 0) return {};
    text = fmt::format("x {}, y {}, z {}:", voxel.x, voxel.y, voxel.z);
  }
  if (picture.sheet) {
    const render::Sheet::Sample sample = picture.sheet->sample_at(x, y);
    if (sample.grid < 0) return {};
    text = fmt::format(
        "item {}, {}x {}, y {}:", sample.grid,
        picture.sheet->channels_apart > 1 ? fmt::format("channel {}, ", sample.channel) : "",
        sample.x, sample.y);
  }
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

}  // namespace warplight::desktop
