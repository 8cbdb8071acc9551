#pragma once

#include <QTreeWidget>

#include "app/instruments/table.hpp"

namespace warplight::desktop {

/// Read-only rows of text. The selection and the scrolling outlast a change of the rows.
class TableView : public QTreeWidget {
 public:
  TableView();

  void set_table(const instruments::Table& table);
};

}  // namespace warplight::desktop
