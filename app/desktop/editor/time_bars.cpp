#include "app/desktop/editor/time_bars.hpp"

#include <QPainter>
#include <QStyledItemDelegate>

#include "app/desktop/widgets/empty_hint.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "compute/core/text.hpp"

namespace warplight::desktop {
namespace {

class BarDelegate final : public QStyledItemDelegate {
 public:
  explicit BarDelegate(TimeBars* list) : QStyledItemDelegate(list), list_(*list) {}

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {100, option.fontMetrics.height() + 7};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    const TimeBars::Bar& bar = list_.bars().at(index.row());
    int name_width = 0;
    double longest = 0;
    bool is_fastest = bar.ms > 0;
    for (const TimeBars::Bar& other : list_.bars()) {
      name_width = std::max(name_width, option.fontMetrics.horizontalAdvance(qt(other.name)));
      longest = std::max(longest, other.ms);
      is_fastest = is_fastest && (other.ms == 0 || other.ms >= bar.ms);
    }
    if (option.state.testFlag(QStyle::State_Selected))
      painter->fillRect(option.rect, colour_of(theme().accent, 0.2));
    QRect area = option.rect.adjusted(9, 0, -9, 0);
    painter->setPen(colour_of(theme().text));
    painter->drawText(area, Qt::AlignVCenter, qt(bar.name));
    area.setLeft(area.left() + name_width + 10);
    if (bar.ms == 0) {
      painter->setPen(colour_of(theme().quiet));
      return painter->drawText(
          area, Qt::AlignVCenter,
          option.fontMetrics.elidedText(qt(bar.remark), Qt::ElideRight, area.width()));
    }
    constexpr int kTimeWidth = 72;
    painter->drawText(area, Qt::AlignVCenter | Qt::AlignRight, qt(duration_text(bar.ms)));
    const int length =
        std::max(static_cast<int>((area.width() - kTimeWidth) * bar.ms / longest), 1);
    painter->fillRect(area.left(), area.center().y() - 3, length, 8,
                      colour_of(bar.on_gpu ? theme().gpu : theme().cpu, is_fastest ? 1 : 0.5));
  }

 private:
  const TimeBars& list_;
};

}  // namespace

TimeBars::TimeBars(const char* placeholder) : placeholder_(placeholder) {
  setItemDelegate(new BarDelegate(this));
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
  paint_hint_if_empty(*this, placeholder_);
}

}  // namespace warplight::desktop
