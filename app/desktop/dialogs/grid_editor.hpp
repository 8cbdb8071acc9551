#pragma once

#include <QDialog>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <QTableWidget>

#include "compute/core/operation/parameter.hpp"

namespace warplight::desktop {

/// A small grid of numbers to type or paste: a convolution kernel, or a matrix. It deletes itself
/// when it closes.
class GridEditor : public QDialog {
  Q_OBJECT

 public:
  GridEditor(const QString& title, const NumberGrid& initial, QWidget* parent);

  /// The last content that was all numbers.
  const NumberGrid& grid() const { return grid_; }

 Q_SIGNALS:
  /// After every valid edit, and with the first content again on Cancel.
  void edited(const NumberGrid& grid);

 private:
  void fill(const NumberGrid& grid);
  void read_cells();
  void paste();

  NumberGrid grid_;
  QSpinBox* rows_ = new QSpinBox;
  QSpinBox* cols_ = new QSpinBox;
  QTableWidget* cells_;
  QLabel* problem_;
  QPushButton* accept_;
};

}  // namespace warplight::desktop
