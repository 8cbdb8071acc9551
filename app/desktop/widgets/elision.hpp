#pragma once

#include <QComboBox>
#include <QLabel>

// Text that has too little room ends in an ellipsis, and a tooltip gives the whole of it.
namespace warplight::desktop {

/// One line of plain text, which takes whatever width is left and never asks for more.
class ElidedLabel : public QLabel {
 public:
  ElidedLabel();

 protected:
  void paintEvent(QPaintEvent* event) override;
};

/// The width that a combo box has for its current text.
int text_room(const QComboBox& combo);

/// Gives those tooltips to labels, combo boxes and the cells of lists and tables, and widens a
/// combo box's list to its entries. The style installs it on each of them.
class WholeText : public QObject {
 public:
  void watch(QWidget& widget);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
};

}  // namespace warplight::desktop
