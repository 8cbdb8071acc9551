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

  int rowCount(const QModelIndex& parent) const override;
  int columnCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  const render::Reading& reading_at(int row, int column) const;

  Device* device_;
  Value value_;
  mutable std::map<std::pair<int, int>, std::vector<render::Reading>> blocks_;
};

class GridView : public QTableView {
 public:
  explicit GridView(Device* device);

  void set_value(const Value& value);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  GridModel model_;
  std::uint64_t value_id_ = 0;
};

}  // namespace warplight::desktop
