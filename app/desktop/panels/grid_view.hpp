#pragma once

#include <QAbstractTableModel>
#include <QTableView>

#include "render/data/picture.hpp"

namespace warplight::desktop {

/// The cells of a table, a matrix or an image. They are fetched a block at a time as they come
/// into view, from wherever the data is.
class GridModel : public QAbstractTableModel {
 public:
  explicit GridModel(Device* device) : device_(device) {}

  void set_value(const Value& value);

  /// Orders a table's rows on screen alone. A negative column restores their own order.
  void sort(int column, Qt::SortOrder order) override;
  /// These count rows as they are shown, and give nothing for a column that is not there.
  std::optional<double> number_at(int row, std::string_view column) const;
  std::vector<int> rows_with(std::string_view column, double number) const;

  /// The column that the rows are ordered by, or -1.
  int sorted_column() const { return column_named(sorted_by_).value_or(-1); }
  Qt::SortOrder direction() const { return direction_; }

  int rowCount(const QModelIndex& parent) const override;
  int columnCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  const render::Reading& reading_at(int row, int column) const;

  int own_row(int shown) const { return order_.empty() ? shown : order_.at(shown); }
  std::optional<int> column_named(std::string_view name) const;
  std::vector<double> numbers_of(int column) const;
  void arrange();

  Device* device_;
  Value value_;
  std::string sorted_by_;
  Qt::SortOrder direction_ = Qt::AscendingOrder;
  std::vector<int> order_;
  mutable std::map<std::pair<int, int>, std::vector<render::Reading>> blocks_;
};

class GridView : public QTableView {
 public:
  explicit GridView(Device* device);

  void set_value(const Value& value);
  const GridModel& cells() const { return model_; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  /// Ascending, then descending, and then as the table has them.
  void sort_by(int column);

  GridModel model_;
  std::uint64_t value_id_ = 0;
};

}  // namespace warplight::desktop
