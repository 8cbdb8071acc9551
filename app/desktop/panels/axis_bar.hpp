#pragma once

#include <QComboBox>

#include "render/plot/plot.hpp"

namespace warplight::desktop {

/// Chooses the columns of a table's plot.
class AxisBar : public QWidget {
  Q_OBJECT

 public:
  AxisBar();

  /// Hides the bar for anything but a table.
  void set_table(const Value& table);

  const render::PlotChoice& choice() const { return choice_; }
  void set_choice(const render::PlotChoice& choice);

 Q_SIGNALS:
  void changed();

 private:
  struct Field {
    QComboBox* combo;
    std::string render::PlotChoice::*column;
  };

  std::vector<Field> fields_;
  QStringList names_;
  render::PlotChoice choice_;
};

}  // namespace warplight::desktop
