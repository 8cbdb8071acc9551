#include "app/desktop/panels/stack_bar.hpp"

#include <QHBoxLayout>

#include <fmt/format.h>

#include "app/desktop/widgets/text.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::desktop {
namespace {

using Form = StackView::Form;

constexpr int kSettleMs = 200;
constexpr int kPlayMs = 50;

QHBoxLayout* tight_row(QWidget* parent) {
  auto* row = new QHBoxLayout(parent);
  row->setContentsMargins(0, 0, 0, 0);
  return row;
}

}  // namespace

StackBar::StackBar() {
  setObjectName("stack bar");
  auto* top = new QHBoxLayout;
  for (const auto& [name, help] :
       {std::pair("Plane", "One plane at a time"),
        {"Three planes", "XY, ZY and XZ through one voxel, which a drag moves"},
        {"3-D", "Cast rays through the volume. Drag to turn it"},
        {"Sheet", "All planes and times side by side"}}) {
    auto* button = new QToolButton;
    set_names(button, name, name);
    button->setText(name);
    button->setToolTip(help);
    button->setCheckable(true);
    connect(button, &QToolButton::clicked, this, [this, form = static_cast<Form>(forms_.size())] {
      StackView view = view_;
      view.form = form;
      change(view);
    });
    forms_.push_back(button);
    top->addWidget(button);
  }
  build_axis(axes_[1], "Z", "planes");
  build_axis(axes_[0], "T", "times");
  top->addWidget(axes_[1].row, 100);
  top->addWidget(axes_[0].row, 100);
  top->addStretch(1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(10, 5, 10, 5);
  column->addLayout(top);
  column->addWidget(rays_ = build_rays());
  settling_.setSingleShot(true);
  next_.setSingleShot(true);
  next_.setTimerType(Qt::PreciseTimer);
  connect(&settling_, &QTimer::timeout, this, &StackBar::settled);
  connect(&next_, &QTimer::timeout, this, &StackBar::play_on);
  hide();
}

void StackBar::build_axis(Axis& axis, const QString& letter, const QString& noun) {
  set_names(axis.slider, letter, "Position along " + letter);
  set_names(axis.play, "Play " + letter, "Play through the " + noun);
  axis.play->setToolTip(axis.play->accessibleName());
  axis.play->setText("▶");
  axis.play->setCheckable(true);
  axis.play->setFixedWidth(axis.play->sizeHint().width());
  connect(axis.play, &QToolButton::toggled, this,
          [&axis](bool plays) { axis.play->setText(plays ? "■" : "▶"); });
  QHBoxLayout* row = tight_row(axis.row);
  row->addSpacing(6);
  row->addWidget(plain_label(letter.toStdString(), "quiet"));
  row->addWidget(axis.play);
  row->addWidget(axis.slider, 1000);
  row->addWidget(axis.reading, 1);
  connect(axis.slider, &QSlider::valueChanged, this, [this, &axis](int position) {
    StackView view = view_;
    view.*axis.position = position;
    if (playback_) playback_.emplace(*clip_, position);
    change(view);
  });
  connect(axis.play, &QToolButton::clicked, this, [this, &axis](bool plays) { play(axis, plays); });
}

QWidget* StackBar::build_rays() {
  auto* rays = new QWidget;
  QHBoxLayout* row = tight_row(rays);
  for (const auto& [name, title] : {std::pair("mode", ""),
                                    {"level", "Level"},
                                    {"opacity", "Opacity"},
                                    {"clip", "Clip"},
                                    {"clip_axis", ""}}) {
    const Parameter& parameter = *std::ranges::find(ray_parameters(), name, &Parameter::name);
    const auto set = [this, key = parameter.name](const std::string& text) {
      StackView view = view_;
      view.rays[key] = text;
      change(view);
    };
    auto* holder = new QWidget;
    QHBoxLayout* pair = tight_row(holder);
    QWidget*& field = fields_[name];
    if (parameter.is_number()) {
      auto* number = new NumberField(parameter);
      connect(number, &NumberField::changed, this, set);
      pair->addWidget(plain_label(title, "quiet"));
      field = number;
    } else {
      auto* combo = new QComboBox;
      for (const std::string& choice : parameter.choices) combo->addItem(qt(choice));
      connect(combo, &QComboBox::textActivated, this,
              [set](const QString& text) { set(text.toStdString()); });
      field = combo;
    }
    set_names(field, name, qt(parameter.name));
    field->setToolTip(tooltip_text(parameter.summary));
    pair->addWidget(field, 1);
    row->addWidget(holder, parameter.is_number() ? 1 : 0);
  }
  return rays;
}

void StackBar::set_clip(const Frame& frame, bool is_latest) {
  const std::shared_ptr<const Clip> earlier = std::exchange(clip_, frame.clip);
  const bool is_another = !earlier || earlier->counts != clip_->counts;
  // A step's failure may be mended while it plays, but not that of reading a frame.
  if (frame.failure && !frame.input_frame) {
    stop();
  } else if (is_another || (playback_ && earlier->first != clip_->first)) {
    dropped_ = -1;
    play(axes_[0], clip_->is_endless || !is_another);
  }
  show_clip();
  if (playback_ && is_latest) next_.start(playback_->wait_ms(*clip_, clip_frame()));
}

void StackBar::show_clip() {
  for (QWidget* unwanted : {axes_[1].row, rays_}) unwanted->hide();
  for (QToolButton* button : forms_) button->hide();
  const Axis& axis = axes_[0];
  const int last = clip_->first + clip_->frames - 1;
  const QSignalBlocker quiet(axis.slider);
  axis.row->show();
  axis.slider->setVisible(!clip_->is_endless);
  axis.slider->setRange(clip_->first, last);
  axis.slider->setValue(clip_frame());
  const auto text = [&](int frame, std::int64_t dropped) {
    return qt((clip_->is_endless
                   ? std::string(playback_ ? "Live" : "Paused")
                   : fmt::format("{} / {}, {:.2f} s", frame, last, clip_->seconds_before(frame))) +
              (dropped >= 0 ? fmt::format(" · {} dropped", dropped) : ""));
  };
  if (playback_) dropped_ = playback_->dropped();
  axis.reading->setText(text(clip_frame(), dropped_));
  axis.reading->setMinimumWidth(
      fontMetrics().horizontalAdvance(text(last, dropped_ < 0 ? -1 : 9999) + "0"));
}

void StackBar::set_frame(const Frame& frame, bool is_latest) {
  setVisible(frame.stack || frame.clip);
  if (frame.clip) return set_clip(frame, is_latest);
  if (std::exchange(clip_, nullptr)) stop();
  if (!frame.stack) return static_cast<void>(stop());
  shape_ = *frame.stack;
  has_labels_ = frame.inspected->value.facts().is_labels();
  time_step_s_ = frame.inspected->value.facts().placement.time_step_s;
  show_view();
  next_.start(std::max(kPlayMs - static_cast<int>(std::min(since_step_.elapsed_ms(), 1e6)), 0));
}

void StackBar::set_view(const StackView& view) {
  view_ = view;
  show_view();
}

void StackBar::change(const StackView& view) {
  set_view(view);
  settling_.start(kSettleMs);
  Q_EMIT changed();
}

void StackBar::show_view() {
  if (clip_) return show_clip();
  axes_[0].slider->show();
  for (const Form form : {Form::plane, Form::sheet}) forms_[static_cast<std::size_t>(form)]->show();
  const StackView at = view_.within(shape_);
  for (const Form form : {Form::sections, Form::rendering})
    forms_[static_cast<std::size_t>(form)]->setVisible(shape_.planes > 1);
  for (QToolButton* button : forms_)
    button->setChecked(button == forms_[static_cast<std::size_t>(at.form)]);
  for (const Axis& axis : axes_) {
    const int last = shape_.*axis.length - 1;
    const bool is_time = axis.position == &StackView::time;
    const bool is_wanted =
        last > 0 && at.form != Form::sheet && (is_time || at.form != Form::rendering);
    axis.row->setVisible(is_wanted);
    if (!is_wanted) axis.play->setChecked(false);
    const QSignalBlocker quiet(axis.slider);
    axis.slider->setRange(0, last);
    axis.slider->setValue(at.*axis.position);
    const auto text = [&](int position) {
      return qt(fmt::format(
          "{} / {}{}", position, last,
          is_time && time_step_s_ > 0 ? fmt::format(", {:.5g} s", position * time_step_s_) : ""));
    };
    axis.reading->setText(text(at.*axis.position));
    axis.reading->setMinimumWidth(fontMetrics().horizontalAdvance(text(last) + "00"));
  }
  rays_->setVisible(at.form == Form::rendering);
  for (const auto& [name, field] : fields_) {
    if (auto* number = qobject_cast<NumberField*>(field)) number->set_text(ray_setting(at, name));
    if (auto* combo = qobject_cast<QComboBox*>(field))
      combo->setCurrentText(qt(ray_setting(at, name)));
  }
  const std::string mode = ray_setting(at, "mode");
  fields_["mode"]->parentWidget()->setVisible(!has_labels_);
  fields_["level"]->parentWidget()->setVisible(!has_labels_ && mode != "maximum");
  fields_["opacity"]->parentWidget()->setVisible(!has_labels_ && mode == "blend");
}

bool StackBar::stop() {
  const bool was_playing = axes_[0].play->isChecked() || axes_[1].play->isChecked();
  for (const Axis& axis : axes_) axis.play->setChecked(false);
  playback_.reset();
  if (clip_) show_clip();
  return was_playing;
}

void StackBar::play(const Axis& axis, bool plays) {
  stop();
  axis.play->setChecked(plays);
  if (clip_ && plays) playback_.emplace(*clip_, clip_frame());
  next_.start(playback_ ? playback_->wait_ms(*clip_, clip_frame()) : 0);
}

void StackBar::play_or_pause() {
  const Axis& axis = axes_[axes_[0].row->isVisible() ? 0 : 1];
  if (axis.row->isVisible()) axis.play->click();
}

void StackBar::play_on() {
  if (playback_) {
    view_.time = playback_->frame_after(*clip_, clip_frame());
    return Q_EMIT advanced();
  }
  for (const Axis& axis : axes_) {
    if (!axis.play->isChecked()) continue;
    since_step_ = {};
    axis.slider->setValue((axis.slider->value() + 1) % (axis.slider->maximum() + 1));
  }
}

void StackBar::move_along(Dimension axis, int steps) {
  const bool goes_through_time = axis == Dimension::t || !axes_[1].row->isVisible();
  QSlider* slider = axes_[goes_through_time ? 0 : 1].slider;
  if (clip_) stop();
  if (slider->isVisible()) slider->setValue(slider->value() + steps);
}

void StackBar::cross_at(const render::Sections::Voxel& voxel) {
  StackView view = view_;
  view.column = voxel.x;
  view.row = voxel.y;
  view.plane = voxel.z;
  if (view != view_) change(view);
}

void StackBar::turn(double yaw, double pitch, double zoom) {
  StackView view = view_;
  const auto now = [&](const char* name) {
    return parse_number(ray_setting(view_, name)).value_or(0);
  };
  view.rays["yaw"] = fmt::format("{:.6g}", std::remainder(now("yaw") + yaw, 360));
  view.rays["pitch"] = fmt::format("{:.6g}", std::clamp(now("pitch") + pitch, -90.0, 90.0));
  view.rays["zoom"] = fmt::format("{:.6g}", std::clamp(now("zoom") * zoom, 0.25, 64.0));
  change(view);
}

void StackBar::reset_turn() {
  StackView view = view_;
  for (const char* name : {"yaw", "pitch", "zoom"}) view.rays.erase(name);
  change(view);
}

}  // namespace warplight::desktop
