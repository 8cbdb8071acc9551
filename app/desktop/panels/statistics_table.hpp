#pragma once

#include <QWidget>

#include "render/data/picture.hpp"

namespace warplight::desktop {

/// A few rows of figures under headings. It paints them itself, as a grid of labels would be laid
/// out again at every step of a drag.
class StatisticsTable : public QWidget {
 public:
  using Rows = std::vector<QStringList>;

  /// The first row and the first column are headings. Hides the table if there are no rows.
  void set_rows(Rows rows);
  const Rows& rows() const { return rows_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Rows rows_;
};

/// The least, most, mean and deviation of each channel.
StatisticsTable::Rows statistics_rows(const Value& value, const render::Summary& summary);

}  // namespace warplight::desktop
