#include "app/desktop/widgets/number_field.hpp"

#include <QHBoxLayout>

#include "app/desktop/widgets/text.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::desktop {
namespace {

int positions_of(const Parameter& parameter) {
  constexpr double kMost = 400;
  const bool each_whole = parameter.type == Parameter::Type::integer && !parameter.is_logarithmic;
  return static_cast<int>(
      each_whole ? std::clamp(parameter.usual.most - parameter.usual.least, 1.0, kMost) : kMost);
}

}  // namespace

NumberField::NumberField(Parameter parameter)
    : parameter_(std::move(parameter)), positions_(positions_of(parameter_)) {
  slider_->setRange(0, positions_);
  slider_->setSingleStep(std::max(positions_ / 100, 1));
  slider_->setPageStep(std::max(positions_ / 10, 1));
  slider_->setAccessibleName(qt(parameter_.name));
  box_->setAccessibleName(qt(parameter_.name));
  box_->setAlignment(Qt::AlignRight);
  box_->setFixedWidth(parameter_.usual.most >= 1e6 ? 80 : 62);
  box_->setToolTip(tooltip_text(parameter_.expectation()));
  setFocusProxy(slider_);

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->addWidget(slider_, 1);
  row->addWidget(box_);
  connect(slider_, &QSlider::valueChanged, this, &NumberField::slide);
  connect(slider_, &QSlider::sliderReleased, this, &NumberField::finished);
  connect(box_, &QLineEdit::editingFinished, this, &NumberField::accept_typing);
}

void NumberField::set_text(const std::string& text) {
  if (text == text_) return;
  text_ = text;
  box_->setText(qt(text));
  const QSignalBlocker quiet(slider_);
  const double value = parse_number(text).value_or(NAN);
  slider_->setValue(std::isnan(value) ? 0
                                      : static_cast<int>(std::lround(
                                            place_along(parameter_, value) * positions_)));
}

void NumberField::slide(int position) {
  text_ =
      number_text(parameter_, value_along(parameter_, static_cast<double>(position) / positions_));
  box_->setText(qt(text_));
  Q_EMIT changed(text_);
}

void NumberField::accept_typing() {
  const std::string typed = box_->text().trimmed().replace(',', '.').toStdString();
  if (typed == text_) return;
  try {
    parameter_.parse(typed);
  } catch (const UsageError& error) {
    box_->setText(qt(text_));
    Q_EMIT refused(error.what());
    return;
  }
  set_text(typed);
  Q_EMIT finished();
  Q_EMIT changed(typed);
  Q_EMIT finished();
}

}  // namespace warplight::desktop
