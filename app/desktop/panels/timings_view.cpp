#include "app/desktop/panels/timings_view.hpp"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include "app/desktop/widgets/empty_hint.hpp"
#include "app/instruments/roofline.hpp"

namespace warplight::desktop {
namespace {

/// Paints cells directly, since the style's own way is slow enough to show in a drag's latency.
class TimingsDelegate final : public QStyledItemDelegate {
 public:
  TimingsDelegate(const TimingsModel& model, QObject* parent)
      : QStyledItemDelegate(parent), model_(model) {}

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {60, option.fontMetrics.height() + 9};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    const TimingsModel::Row& row = model_.row(index.row());
    const render::Colour colour = theme().*instruments::role_of(row.last.activity);
    const QRect area = option.rect.adjusted(9, 0, -9, 0);
    if (index.column() == TimingsModel::kHistory)
      return paint_history(*painter, area.adjusted(0, 4, 0, -4), row, colour);
    const bool coloured =
        index.column() == TimingsModel::kName || index.column() == TimingsModel::kMedian;
    painter->setPen(colour_of(coloured ? colour : theme().text));
    painter->drawText(
        area, index.data(Qt::TextAlignmentRole).toInt(),
        option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight, area.width()));
  }

 private:
  static void paint_history(QPainter& painter, const QRect& area, const TimingsModel::Row& row,
                            render::Colour colour) {
    constexpr int kPitch = 3;
    const auto shown =
        std::min<std::ptrdiff_t>(std::ssize(row.ms.history()), area.width() / kPitch);
    if (shown <= 0) return;
    const double slowest =
        std::max(*std::max_element(row.ms.history().end() - shown, row.ms.history().end()), 1e-9);
    int x = area.left();
    for (auto sample = row.ms.history().end() - shown; sample != row.ms.history().end();
         ++sample, x += kPitch) {
      const int height = std::max(static_cast<int>(area.height() * *sample / slowest), 1);
      const bool current = row.ms.history().end() - sample <= row.ms.counted();
      painter.fillRect(x, area.bottom() + 1 - height, kPitch - 1, height,
                       colour_of(colour, current ? 0.9 : 0.4));
    }
  }

  const TimingsModel& model_;
};

}  // namespace

TimingsView::TimingsView(TimingsModel& model) {
  setModel(&model);
  setItemDelegate(new TimingsDelegate(model, this));
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setSelectionMode(NoSelection);
  setAccessibleName("Timings");
  int column = 0;
  for (const int width : {220, 200, 88, 88, 72, 84, 104}) header()->resizeSection(column++, width);
}

void TimingsView::paintEvent(QPaintEvent* event) {
  QTreeView::paintEvent(event);
  paint_hint_if_empty(*this,
                      "The kernels of each step that runs are timed here. Ctrl+K adds a step.");
}

}  // namespace warplight::desktop
