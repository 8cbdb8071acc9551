#pragma once

#include <QLineEdit>
#include <QSlider>

#include "compute/core/parameter.hpp"

namespace warplight::desktop {

/// The value at `place`, from 0 to 1, along a parameter's slider, rounded to what a hand can aim
/// at.
double value_along(const Parameter& parameter, double place);
double place_along(const Parameter& parameter, double value);
std::string number_text(const Parameter& parameter, double value);

/// A slider, and a box in which any allowed value can be typed.
class NumberField : public QWidget {
  Q_OBJECT

 public:
  explicit NumberField(Parameter parameter);

  /// Shows a value without reporting it as a change.
  void set_text(const std::string& text);

 Q_SIGNALS:
  void changed(const std::string& text);
  void finished();  ///< The drag or the typing is over.
  void refused(const std::string& reason);

 private:
  void slide(int position);
  void accept_typing();

  Parameter parameter_;
  std::string text_;
  int positions_;
  QSlider* slider_ = new QSlider(Qt::Horizontal);
  QLineEdit* box_ = new QLineEdit;
};

}  // namespace warplight::desktop
