#include "app/desktop/widgets/table_view.hpp"

#include <QHeaderView>
#include <QStyledItemDelegate>

#include "app/desktop/widgets/text.hpp"

namespace warplight::desktop {

namespace {

/// The last column holds sentences, which take up to three lines.
class WrappingDelegate final : public QStyledItemDelegate {
 public:
  explicit WrappingDelegate(QTreeView* view) : QStyledItemDelegate(view), view_(*view) {}

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    constexpr int kPadding = 20;
    const QFontMetrics& metrics = option.fontMetrics;
    const QString text = index.data().toString();
    const QRect room(0, 0, view_.columnWidth(index.column()) - kPadding, 0);
    const bool wraps = index.column() + 1 == index.model()->columnCount();
    const int height = wraps ? metrics.boundingRect(room, Qt::TextWordWrap, text).height() : 0;
    return {metrics.horizontalAdvance(text) + kPadding,
            std::clamp(height, metrics.height(), 3 * metrics.height()) + 9};
  }

 private:
  const QTreeView& view_;
};

}  // namespace

TableView::TableView() {
  setRootIsDecorated(false);
  setWordWrap(true);
  setItemDelegate(new WrappingDelegate(this));
  connect(header(), &QHeaderView::sectionResized, this, [this] { scheduleDelayedItemsLayout(); });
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
    setColumnHidden(column, std::ranges::all_of(table.rows, [&](const auto& cells) {
                      return column >= std::ssize(cells) || cells[column].empty();
                    }));
    resizeColumnToContents(column);
    setColumnWidth(column, std::min(columnWidth(column), kWidestColumn));
  }
}

}  // namespace warplight::desktop
