#pragma once

#include <QWidget>

#include "app/desktop/viewport/gl_surface.hpp"
#include "app/desktop/viewport/pointing.hpp"
#include "app/desktop/work/frame.hpp"
#include "render/renderer.hpp"

namespace warplight::desktop {

/// What dragging with the left button does. The middle button always pans.
enum class Tool : std::uint8_t { pan, region, line, texels, draw };

/// Shows frames, and turns the mouse and keys into a camera and marks. It draws only on a change.
class Viewport : public QWidget {
  Q_OBJECT

 public:
  /// `device` is the UI thread's own stream, or null.
  explicit Viewport(Device* device);
  ~Viewport() override;

  /// A frame is not the latest if another has been asked for since.
  void set_frame(const Frame& frame, bool is_latest);
  /// Draws now, where it otherwise would once the events that are waiting have been handled.
  void present() { surface_->present(); }
  /// It lasts until the next frame.
  void set_preview(std::optional<render::Preview> preview);
  void set_scoreboard(render::Scoreboard board);
  void set_look(const render::DisplaySettings& look);
  void set_tool(Tool tool);
  void set_region_form(RegionForm form);
  void set_sketches(std::vector<render::Sketch> sketches);
  void set_highlight(const std::optional<Region>& box);
  /// Pans to a cell, unless it is well in view.
  void bring_into_view(render::Point cell);
  void set_wipe(double wipe);

  /// With no camera, the view fits the picture and goes on fitting it. A camera that is
  /// `for_next_frame` belongs to a picture still to come, and is kept whatever its size.
  void set_camera(const std::optional<render::Camera>& camera, bool for_next_frame = false);
  bool is_fitting() const { return is_fitting_; }
  void zoom_by(double factor);
  void clear_marks();
  /// Space brings up a pointer that the arrows move. Returns whether there was one.
  bool drop_key_pointer();

  const render::Scene& scene() const { return scene_; }
  render::DisplayStatus status() const {
    return renderer_ ? renderer_->status() : render::DisplayStatus{};
  }
  const std::string& problem() const { return problem_; }

  /// In device pixels, without the bands around the picture.
  QSize stage_size() const;
  Sight sight() const;

  /// The position and value under the pointer.
  std::string reading() const;

  /// What it shows, in device pixels.
  QImage pixels();
  /// The whole window. QWidget::grab by itself would miss what OpenGL draws.
  QImage screenshot();

 Q_SIGNALS:
  void shown(std::uint64_t frame_number);  ///< Its pixels have been swapped to the screen.
  void view_changed();                     ///< The camera or the pointer has moved.
  void marks_changed();
  void pointed(const Pointing& event);
  void clicked(render::Point cell);  ///< With the Pan tool.
  void resized();
  // A stack's pictures are made anew for these.
  void crossed(const render::Sections::Voxel& voxel);
  void turned(double yaw, double pitch, double zoom);
  void turn_reset();
  void scrolled(Dimension axis, int steps);
  void failed(const std::string& message);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

 private:
  enum class Drag : std::uint8_t { none, pan, wipe, mark, cross, draw };

  render::Point on_screen(QPointF logical) const;
  bool is_on_wipe(render::Point screen) const;
  void press(render::Point screen, bool is_left);
  void release();
  void point(Pointing::Phase phase);
  void drag_corner(render::Point screen, bool is_press);
  void move_pointer(render::Point screen);
  void press_key_pointer();
  void move_key_pointer(double dx, double dy);
  bool shows_rendering() const { return scene_.main.picture && scene_.main.picture->is_rendering; }
  void drag_cross(render::Point screen);
  void drag_mark(render::Point screen);
  void move_camera(const std::function<void()>& change);
  void follow_size();
  void draw();
  void finish_drawing();
  void report(const std::string& problem);

  Device* device_;
  GlSurface* surface_;
  QImage stand_in_;  // Painted in place of the surface during a screenshot.
  std::unique_ptr<render::Renderer> renderer_;
  render::Scene scene_;
  render::Scoreboard board_;
  std::uint64_t frame_number_ = 0;
  std::uint64_t painted_number_ = 0;
  std::string problem_;
  bool is_fitting_ = true;
  bool keeps_camera_ = false;
  Tool tool_ = Tool::pan;
  RegionForm region_form_ = RegionForm::rectangle;
  std::size_t corner_ = 0;  // Of a polygon, which is being dragged.
  Drag drag_ = Drag::none;
  render::Point drag_start_;
  std::optional<render::Point> pointer_;
};

}  // namespace warplight::desktop
