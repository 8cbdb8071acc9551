#include "app/desktop/widgets/table_view.hpp"

#include <QHeaderView>

#include "app/desktop/widgets/text.hpp"

namespace warplight::desktop {

TableView::TableView() {
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setHeaderHidden(true);
}

void TableView::set_table(const instruments::Table& table) {
  constexpr int kWidestColumn = 240;
  const auto columns = static_cast<int>(table.alignment.size());
  const auto fill = [&](QTreeWidgetItem& item, const std::vector<std::string>& cells) {
    for (int column = 0; column < std::ssize(cells); ++column) {
      item.setText(column, qt(cells[column]));
      item.setToolTip(column, tooltip_text(cells[column]));
      item.setTextAlignment(
          column,
          (table.alignment[column] == '>' ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    }
  };
  setColumnCount(columns);
  setHeaderHidden(table.headings.empty() || table.rows.empty());
  fill(*headerItem(), table.headings);
  while (topLevelItemCount() > std::ssize(table.rows))
    delete takeTopLevelItem(topLevelItemCount() - 1);
  for (int row = 0; row < std::ssize(table.rows); ++row)
    fill(row < topLevelItemCount() ? *topLevelItem(row) : *new QTreeWidgetItem(this),
         table.rows[row]);
  for (int column = 0; column + 1 < columns; ++column) {
    resizeColumnToContents(column);
    setColumnWidth(column, std::min(columnWidth(column), kWidestColumn));
  }
}

}  // namespace warplight::desktop
