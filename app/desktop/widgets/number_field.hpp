#pragma once

#include <QLineEdit>
#include <QSlider>

#include "compute/core/operation/slider.hpp"

namespace warplight::desktop {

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
