#include "app/desktop/editor/time_bars.hpp"

#include <QPainter>
#include <QStyledItemDelegate>

#include "app/desktop/widgets/chart_view.hpp"
#include "app/desktop/widgets/empty_hint.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::desktop {
namespace {

/// Paints a row's selection, and leaves the rest to the chart.
class RowDelegate final : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {100, option.fontMetrics.height() + 7};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& /*index*/) const override {
    if (option.state.testFlag(QStyle::State_Selected))
      painter->fillRect(option.rect, colour_of(theme().accent, 0.2));
  }
};

}  // namespace

TimeBars::TimeBars(const char* placeholder) : placeholder_(placeholder) {
  setItemDelegate(new RowDelegate(this));
  connect(this, &QListWidget::activated, this, [this](const QModelIndex& index) {
    // Applying it can replace the bars.
    if (const std::function<void()> apply = bars_.at(index.row()).apply) apply();
  });
}

void TimeBars::set_bars(std::vector<Bar> bars) {
  while (count() > std::ssize(bars)) delete takeItem(count() - 1);
  bars_ = std::move(bars);
  while (count() < std::ssize(bars_)) addItem("");
  for (int row = 0; row < count(); ++row) {
    item(row)->setText(qt(bars_[row].name));
    item(row)->setToolTip(tooltip_text(bars_[row].remark));
  }
  viewport()->update();
}

void TimeBars::paintEvent(QPaintEvent* event) {
  QListWidget::paintEvent(event);
  if (bars_.empty()) return paint_hint_if_empty(*this, placeholder_);
  render::BarChart chart;
  for (const Bar& bar : bars_) {
    const bool is_fastest = std::ranges::none_of(
        bars_, [&](const Bar& other) { return other.ms > 0 && other.ms < bar.ms; });
    chart.bars.push_back(
        {bar.name,
         {bar.on_gpu ? &render::Palette::gpu : &render::Palette::cpu, is_fastest ? 1 : 0.5},
         bar.ms,
         bar.ms > 0 ? duration_text(bar.ms) : bar.remark});
  }
  QPainter painter(viewport());
  const QRect rows = visualItemRect(item(0)) | visualItemRect(item(count() - 1));
  paint_chart(painter, rows.adjusted(9, 0, -9, 0), chart);
}

}  // namespace warplight::desktop
