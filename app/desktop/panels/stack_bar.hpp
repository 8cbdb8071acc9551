#pragma once

#include <QComboBox>
#include <QLabel>
#include <QTimer>
#include <QToolButton>

#include "app/desktop/widgets/number_field.hpp"
#include "app/desktop/work/frame.hpp"
#include "app/desktop/work/playback.hpp"

namespace warplight::desktop {

/// Moves through a volume, a series or a clip, and chooses how it is shown.
class StackBar : public QWidget {
  Q_OBJECT

 public:
  StackBar();

  /// Hides the bar for anything but a stack or a clip. While it plays, the next position follows
  /// the latest frame. A camera starts by itself.
  void set_frame(const Frame& frame, bool is_latest);

  const StackView& view() const { return view_; }
  void set_view(const StackView& view);
  /// Whether more changes are likely to follow the last.
  bool is_changing() const { return settling_.isActive(); }
  /// Returns whether it was playing.
  bool stop();
  bool plays_a_clip() const { return playback_.has_value(); }
  void play_or_pause();

  void move_along(Dimension axis, int steps);
  void cross_at(const render::Sections::Voxel& voxel);
  /// In degrees, and by a factor.
  void turn(double yaw, double pitch, double zoom);
  void reset_turn();
  /// As after a change, for when the look or the size of a rendering is another.
  void render_again() { change(view_); }

 Q_SIGNALS:
  void changed();
  /// The changes have paused.
  void settled();
  /// A clip that plays has come to another frame.
  void advanced();

 private:
  struct Axis {
    int StackView::*position;
    int Shape::*length;
    QWidget* row = new QWidget;
    QToolButton* play = new QToolButton;
    QSlider* slider = new QSlider(Qt::Horizontal);
    QLabel* reading = new QLabel;
  };

  void build_axis(Axis& axis, const QString& letter, const QString& noun);
  QWidget* build_rays();
  void change(const StackView& view);
  void show_view();
  void play(const Axis& axis, bool plays);
  void play_on();
  int clip_frame() const {
    return std::clamp(view_.time, clip_->first, clip_->first + clip_->frames - 1);
  }
  void set_clip(const Frame& frame, bool is_latest);
  void show_clip();

  StackView view_;
  Shape shape_;
  std::shared_ptr<const Clip> clip_;
  std::optional<Playback> playback_;
  std::int64_t dropped_ = -1;  // In the last play, if there has been one.
  bool has_labels_ = false;
  double time_step_s_ = 0;
  std::array<Axis, 2> axes_{Axis{&StackView::time, &Shape::times},
                            Axis{&StackView::plane, &Shape::planes}};
  std::vector<QToolButton*> forms_;  // Not a QButtonGroup, in which Tab reaches only one.
  QWidget* rays_ = nullptr;
  std::map<std::string, QWidget*> fields_;
  QTimer settling_;
  QTimer next_;
  Stopwatch since_step_;
};

}  // namespace warplight::desktop
